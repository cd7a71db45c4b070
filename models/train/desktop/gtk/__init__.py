import gi

gi.require_versions({"Gtk": "3.0", "Gdk": "3.0", "PangoCairo": "1.0"})
