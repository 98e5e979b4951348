project = "Kiln"
extensions = ["myst_parser"]
exclude_patterns = ["_parts"]
html_baseurl = "https://example.com/kiln/"
html_extra_path = ["extra"]
html_static_path = ["_static"]
myst_enable_extensions = ["attrs_block", "attrs_inline"]
myst_heading_anchors = 2
