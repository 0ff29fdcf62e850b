"""Drawing for any front end: primitives, axes, legends, text, tables and page layout. It knows no SVM."""
