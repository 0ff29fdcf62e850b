"""The static site: `site_page` is what runs in the browser, and `build` writes the folder."""
