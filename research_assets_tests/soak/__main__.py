from research_assets_tests.soak.running import main

if __name__ == "__main__":
    main()
