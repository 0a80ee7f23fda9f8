package io.penstock.cli;

enum OutputFormat {
  text,
  json
}
