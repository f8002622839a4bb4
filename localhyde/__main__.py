from localhyde.cli import main

main()
