title: Executable Proofs
author: The Executable Proofs contributors
copyright: "2026"
only_build_toc_files: true
exclude_patterns: [_build, ".*", "**.ipynb_checkpoints", tests, lib, notebooks, "**/node_modules"]

# lib.publishing executes and caches the chapters itself. See docs/building.md.
execute:
  timeout: 300 # seconds a cell

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath]

bibtex_bibfiles: [book/references.bib, "book/references/*.bib"]

html:
  favicon: book/_static/favicon.svg
  extra_footer: <p>Text under CC BY 4.0. Code under the MIT licence.</p>

# lib.publishing adds the Binder button itself. See docs/publishing.md.
launch_buttons:
  binderhub_url: ""

sphinx:
  recursive_update: true
  local_extensions:
    lib.publishing: .
  extra_extensions: [sphinx_proof, sphinx_exercise, sphinx.ext.napoleon]
  config:
    nitpicky: true
    nitpick_ignore_regex: [["py:(exc|class)", ".*"]] # The API's pages name other packages' classes.
    language: en
    bibtex_reference_style: author_year
    bibtex_default_style: plain
    myst_heading_anchors: 3
    add_module_names: false
    autodoc_default_options:
      members: true
      inherited-members: BaseEstimator, BaseException, ClassifierMixin, Module, OSError, dict, str, tuple # except from these
      special-members: __call__
    autodoc_mock_imports: [jupytext, latex2mathml, nh3, openpyxl, psutil] # The extra "teach".
    autodoc_preserve_defaults: true
    autodoc_typehints: none # They name private aliases. The docstrings give the types in words.
    napoleon_custom_sections: [[Attributes, params_style]]
    napoleon_use_param: false # Sphinx would take the x of an entry "x, y: ..." for a type.
    napoleon_use_rtype: false
    toc_object_entries_show_parents: hide
    nb_merge_streams: true
    nb_code_prompt_show: Show code
    nb_code_prompt_hide: Hide code
    html_static_path: [book/_static]
    html_css_files: [book.css, maths.css, cells.css, cards.css, live.css, reference.css, map.css]
    html_js_files: [web/book.js]
    templates_path: [book/_templates]
    html_scaled_image_link: false
    html_theme_options:
      # Otherwise the menu is dead on a phone, and search appears twice.
      navbar_persistent: []
      back_to_top_button: false # On a phone it covers the text.
      use_fullscreen_button: false
      pygments_light_style: a11y-light
      pygments_dark_style: github-dark
