package dev.drover.protocol.command;

import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** How {@code bin/drover} helps, refuses and fails, on either of its two class paths. */
public abstract class RootCommand {
  /** Starts the line that says why a command failed. */
  public static final String FAILURE_PREFIX = "drover: ";

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  /** The sentence for a failure that needs no stack trace. */
  protected abstract Optional<String> explain(Exception failure);

  protected final CommandLine newParser() {
    return new CommandLine(this)
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler((error, arguments) -> refuse(error))
        .setExecutionExceptionHandler(
            (failure, command, parsed) -> {
              System.err.println(FAILURE_PREFIX + explain(failure).orElseThrow(() -> failure));
              return CommandLine.ExitCode.SOFTWARE;
            });
  }

  private static int refuse(ParameterException error) {
    CommandLine command = error.getCommandLine();
    if (String.valueOf(error.getMessage()).startsWith("Missing required subcommand")) {
      command.usage(System.err);
    } else {
      System.err.println(FAILURE_PREFIX + error.getMessage());
      UnmatchedArgumentException.printSuggestions(error, command.getErr());
      System.err.println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
    }
    return CommandLine.ExitCode.USAGE;
  }
}
