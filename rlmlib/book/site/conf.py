"""Sphinx's settings."""

from importlib.resources import files

import rlmlib

MATHJAX = str(files("mathjax") / "static/mathjax/es5/tex-svg-full.js")

project = "The Random Language Model"
version = release = rlmlib.__version__
exclude_patterns = ["_downloads"]
extensions = [
    "myst_nb",
    "sphinx.ext.autodoc",
    "sphinx.ext.autosummary",
    "sphinx.ext.githubpages",
    "sphinx.ext.napoleon",
    "sphinx_copybutton",
]
# Jupyter allows headings in any order, and a cell in any language.
suppress_warnings = ["myst.header", "misc.highlighting_failure"]
# A second build in one process finds these registered by the first.
suppress_warnings += ["app.add_node", "app.add_directive", "app.add_role"]
smartquotes = False

myst_enable_extensions = ["amsmath", "dollarmath", "strikethrough"]
# Jupyter shows these as text.
myst_disable_syntax = ["myst_line_comment", "myst_block_break", "myst_target", "myst_role"]
myst_dmath_double_inline = True
myst_all_links_external = True  # finish.py resolves them, along with those inside outputs.
mathjax_path = "tex-svg-full.js"
mathjax3_config = {"svg": {"fontCache": "global"}}

nb_execution_mode = "off"
nb_merge_streams = True
nb_render_markdown_format = "myst"
nb_code_prompt_show = "Show the code"
nb_code_prompt_hide = "Hide the code"
nb_mime_priority_overrides = [
    ("html", kind, None)  # These need a kernel or a network.
    for kind in ["application/vnd.jupyter.widget-view+json", "application/javascript"]
]

default_role = "literal"
autodoc_member_order = "bysource"
autosummary_generate = False
napoleon_attr_annotations = False
napoleon_custom_sections = [("Attributes", "params_style")]
napoleon_use_param = False  # Parameters that share a description stay together.
napoleon_use_rtype = False
python_maximum_signature_line_length = 80
python_use_unqualified_type_names = True
toc_object_entries_show_parents = "hide"
copybutton_exclude = ".linenos, .gp, .go"

html_theme = "sphinx_book_theme"
html_title = project
html_theme_options = {
    "article_header_end": ["code-switch.html", "article-header-buttons.html"],
    "footer_content_items": ["version.html"],
    "navbar_persistent": [],
    "search_bar_text": "Search the book and the library",
    "show_toc_level": 2,
    "use_download_button": False,
    "use_fullscreen_button": False,
}
html_sidebars = {
    "**": ["navbar-logo.html", "search-button-field.html", "shortcuts.html", "sbt-sidebar-nav.html"]
}
html_context = {"default_mode": "auto"}
templates_path = ["templates"]
html_static_path = ["static"]
html_css_files = ["site.css", "explorer.css"]
html_js_files = [("site.js", {"defer": "defer"}), ("explorer.js", {"defer": "defer"})]
html_copy_source = False
html_use_index = False  # The reference's first page lists every name.
html_show_search_summary = False  # Summaries are fetched, which file:// forbids.
