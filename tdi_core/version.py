"""The version is kept here, since a checkout that is run without being installed has no package metadata."""

VERSION = "0.3.0.dev0"
