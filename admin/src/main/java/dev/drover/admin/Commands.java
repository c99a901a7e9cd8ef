package dev.drover.admin;

import dev.drover.admin.cluster.StartClusterCommand;
import dev.drover.admin.cluster.StopClusterCommand;
import dev.drover.admin.credentials.CredentialsCommand;
import dev.drover.admin.daemon.JobTrackerCommand;
import dev.drover.admin.daemon.TaskTrackerCommand;
import dev.drover.admin.doctor.DoctorCommand;
import dev.drover.admin.site.Failures;
import dev.drover.protocol.UserException;
import dev.drover.protocol.settings.HostAndPort;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The commands that {@code bin/drover} runs on the daemons' class path. */
@Command(
    name = "drover",
    subcommands = {
      JobTrackerCommand.class,
      TaskTrackerCommand.class,
      StartClusterCommand.class,
      StopClusterCommand.class,
      CredentialsCommand.class,
      DoctorCommand.class
    })
final class Commands {

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  static int execute(String[] arguments) {
    return new CommandLine(new Commands())
        .registerConverter(HostAndPort.class, Commands::address)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setExecutionExceptionHandler(
            (exception, command, parsed) -> {
              if (!(exception instanceof UserException)) {
                throw exception;
              }
              Failures.print(exception);
              return 1;
            })
        .execute(arguments);
  }

  private static HostAndPort address(String text) {
    try {
      return HostAndPort.parse(text);
    } catch (IllegalArgumentException e) {
      throw new CommandLine.TypeConversionException("'" + text + "' is not HOST:PORT");
    }
  }
}
