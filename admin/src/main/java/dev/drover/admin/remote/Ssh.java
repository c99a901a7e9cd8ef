package dev.drover.admin.remote;

import dev.drover.admin.site.WorkersFile.Host;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/** The {@code ssh} command, and what to do when it fails. */
final class Ssh {
  /** How ssh tells its own failures from those of the remote command. */
  static final int OWN_FAILURE = 255;

  private Ssh() {}

  /** ssh keeps the first value of each option, so the operator's come before the defaults. */
  static List<String> bashOn(Host host) {
    List<String> command = new ArrayList<>(List.of("ssh"));
    Pattern.compile("\\s+")
        .splitAsStream(Objects.requireNonNullElse(System.getenv("DROVER_SSH_OPTS"), ""))
        .filter(word -> !word.isEmpty())
        .forEach(command::add);
    command.addAll(
        List.of(
            "-T",
            "-oBatchMode=yes",
            "-oConnectTimeout=10",
            "-oServerAliveInterval=10",
            "--",
            host.destination(),
            "bash -s"));
    return command;
  }

  static String explain(Host host, String output) {
    String last = output.strip().lines().reduce("", (earlier, later) -> later).strip();
    String remedy;
    if (output.contains("Host key verification failed")) {
      remedy = "Run 'ssh %s' once to check and accept its key.";
    } else if (output.contains("Permission denied")) {
      remedy = "Allow a login without a password: ssh-copy-id %s";
    } else if (output.contains("Could not resolve hostname")) {
      remedy = "Check the spelling of %s in conf/workers.";
    } else {
      remedy = "Check that %s is up and runs sshd.";
    }
    return "SSH failed (" + last + "). " + remedy.formatted(host.destination());
  }
}
