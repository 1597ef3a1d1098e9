from pyfuncs.cli import main

main()
