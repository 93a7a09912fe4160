from cnnviz.cli import main

main(prog_name="cnnviz")
