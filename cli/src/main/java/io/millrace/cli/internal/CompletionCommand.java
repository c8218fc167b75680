package io.millrace.cli.internal;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

/** Prints the shell's completion script. */
@Command(
        name = "completion",
        description = "Print a completion script for bash or zsh. Load it with: source <(millrace completion)")
final class CompletionCommand extends AutoComplete.GenerateCompletion {}
