load_from:
  - python_module:
      module_name: research_assets.definitions
      # Runs from the command line name this location, so that the UI can re-execute them.
      location_name: research_assets
