from moorage.controller.cli import main

main()
