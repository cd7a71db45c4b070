"""Serves data.db of the working folder through Flask-Admin or Flask-AppBuilder. Runs in the sources' own environment."""

import sys
from pathlib import Path

from flask import Flask
from flask_admin import Admin
from flask_admin.contrib.sqla import ModelView
from flask_admin.theme import Bootstrap4Theme
from flask_appbuilder import AppBuilder
from flask_babel import Babel
from flask_sqlalchemy import SQLAlchemy
from sqlalchemy.ext.automap import automap_base

SWATCHES = ["default", "cerulean", "darkly", "flatly", "materia", "yeti"]

if __name__ == "__main__":
    which, port, password = sys.argv[1:]
    app = Flask(__name__)
    app.config.update(SECRET_KEY=password, SQLALCHEMY_DATABASE_URI=f"sqlite:///{Path('data.db').resolve()}")
    database = SQLAlchemy(app)
    with app.app_context():
        if which == "admin":
            Babel(app)
            base = automap_base()
            base.prepare(autoload_with=database.engine)
            for swatch, model in zip(SWATCHES, sorted(base.classes, key=str), strict=True):
                names = [column.name for column in model.__table__.columns][1:]
                options = {
                    "column_searchable_list": names[:1],
                    "column_filters": names,
                    "can_view_details": True,
                    "can_export": True,
                }
                admin = Admin(app, swatch.title(), f"/{swatch}", endpoint=swatch, theme=Bootstrap4Theme(swatch=swatch))
                admin.add_view(type("View", (ModelView,), options)(model, database.session, url="records"))
        else:
            users = AppBuilder(app, database.session).sm
            for name in ("marit", "joris", "selma", "anouk"):
                users.add_user(name, name.title(), "Berg", f"{name}@example.test", users.find_role("Admin"), password)
    app.run("127.0.0.1", int(port))
