"""SWI-Prolog: the only place that imports pyswip."""
