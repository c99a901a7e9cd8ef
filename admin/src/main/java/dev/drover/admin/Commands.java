package dev.drover.admin;

import dev.drover.admin.cluster.StartClusterCommand;
import dev.drover.admin.cluster.StopClusterCommand;
import dev.drover.admin.credentials.CredentialsCommand;
import dev.drover.admin.daemon.JobTrackerCommand;
import dev.drover.admin.daemon.TaskTrackerCommand;
import dev.drover.admin.doctor.DoctorCommand;
import dev.drover.protocol.UserException;
import dev.drover.protocol.command.RootCommand;
import dev.drover.protocol.settings.HostAndPort;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Command;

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
final class Commands extends RootCommand {
  static int execute(String[] arguments) {
    return new Commands()
        .newParser()
        .registerConverter(HostAndPort.class, Commands::address)
        .execute(arguments);
  }

  @Override
  protected Optional<String> explain(Exception failure) {
    return failure instanceof UserException
        ? Optional.ofNullable(failure.getMessage())
        : Optional.empty();
  }

  private static HostAndPort address(String text) {
    try {
      return HostAndPort.parse(text);
    } catch (IllegalArgumentException e) {
      throw new CommandLine.TypeConversionException("'" + text + "' is not HOST:PORT");
    }
  }
}
