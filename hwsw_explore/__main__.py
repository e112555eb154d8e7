from hwsw_explore.cli.main import main

if __name__ == "__main__":
    main()
