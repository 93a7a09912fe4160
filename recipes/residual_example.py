"""Make the stored run that the residual page opens on: `python -m recipes.residual_example`."""

from cnnviz.training import race, residual

if __name__ == "__main__":
    race.STORED.write_text(residual.train(race.Setup()).to_json() + "\n", "utf-8")
