package dev.drover.admin;

import dev.drover.admin.daemon.EmbeddedCluster;
import dev.drover.protocol.UserException;
import dev.drover.protocol.command.RootCommand;
import java.nio.file.Path;

/** The entry point of the daemons and of the operator's commands. */
public final class AdminMain {
  private AdminMain() {}

  public static void main(String[] arguments) {
    // Netty otherwise searches the network cards for one, and warns on a machine that has none.
    System.setProperty("io.netty.machineId", "00:00:00:00:00:00");
    int exitCode = 1;
    try {
      // A job is waiting for the embedded cluster, so it goes without a command-line parser.
      if (arguments.length == 2 && arguments[0].equals("embedded")) {
        EmbeddedCluster.run(Path.of(arguments[1]));
        exitCode = 0;
      } else {
        exitCode = Commands.execute(arguments);
      }
    } catch (UserException e) {
      System.err.println(RootCommand.FAILURE_PREFIX + e.getMessage());
    } catch (Exception e) {
      Thread thread = Thread.currentThread();
      thread.getUncaughtExceptionHandler().uncaughtException(thread, e);
    }
    System.exit(exitCode);
  }
}
