package io.penstock.cli;

import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
    name = "completion",
    description = "Prints the completion script for bash and zsh.",
    footer = {"%nExample:", "  source <(penstock completion)"})
final class CompletionCommand implements Runnable {
  @CommandLine.Spec private CommandLine.Model.CommandSpec command;

  @Override
  public void run() {
    command
        .commandLine()
        .getOut()
        .println(AutoComplete.bash("penstock", command.root().commandLine()));
  }
}
