#!/bin/sh
home=$(dirname "$0")/..
pkg=yard.cli
exec "$JAVA_HOME/bin/java" -cp "$home/target/classes" "$pkg.Report" "$@"
