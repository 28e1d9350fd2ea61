from lungfed.cli.app import main

main()
