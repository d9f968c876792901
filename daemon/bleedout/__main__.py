from bleedout.cli import main

main(prog_name="bleedout")
