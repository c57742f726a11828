"""Drop-in replacements for other projects' GPU helpers; docs/compat.md lists the differences."""
