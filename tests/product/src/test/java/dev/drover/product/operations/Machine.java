package dev.drover.product.operations;

import static org.awaitility.Awaitility.await;

import dev.drover.harness.Command;
import dev.drover.harness.CommandResult;
import dev.drover.harness.Processes;
import dev.drover.harness.RunningCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/**
 * A Linux machine made of namespaces: its own network, processes, host name, accounts, /home and
 * /tmp, an sshd, and /mnt shared with the others. Nothing of it outlives its first process, which
 * ends with the test's JVM at the latest. Needs root.
 */
final class Machine implements AutoCloseable {
  static final String USER = "operator";
  static final int USER_ID = 4242;
  static final String HOME = "/home/" + USER;
  static final String SHARED = "/mnt";

  private static final String BOOT =
      """
      set -e
      hostname "$0"
      ip link set lo up
      mount --bind "$1/passwd" /etc/passwd
      mount --bind "$1/hosts" /etc/hosts
      mount --bind "$1/home" /home
      mount --bind "$2" /mnt
      mount -t tmpfs tmpfs /run
      mkdir /run/sshd
      cp "$1"/sshd_config "$1"/host_key /run
      mount -t tmpfs tmpfs /tmp
      /usr/sbin/sshd -f /run/sshd_config
      echo booted
      read -r
      """;

  private final String name;
  private final String address;
  private final Path disk;
  private final RunningCommand boot;
  private final ProcessHandle init;

  /** The disk holds passwd, hosts, sshd_config, host_key and home. */
  Machine(String name, String address, Path disk, Path shared) {
    this.name = name;
    this.address = address;
    this.disk = disk;
    List<String> namespaces = List.of("--net", "--mount", "--uts", "--pid", "--mount-proc");
    boot =
        Command.of("unshare", namespaces, "--kill-child", "bash", "-c", BOOT, name, disk, shared)
            .in(Path.of("/"))
            .start();
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> boot.text().contains("booted") || !boot.process().isAlive());
    init =
        boot.process()
            .children()
            .findAny()
            .orElseThrow(() -> new AssertionError("Namespaces need root: " + boot.text()));
  }

  String name() {
    return name;
  }

  String address() {
    return address;
  }

  long pid() {
    return init.pid();
  }

  /** The operator's home folder, as the test sees it. */
  Path home() {
    return disk.resolve("home").resolve(USER);
  }

  /** Writes a file in the home folder that only the operator can read. */
  void write(String file, String text) throws IOException {
    Files.createDirectories(home().resolve(file).getParent());
    Files.writeString(home().resolve(file), text);
    Command.of("chmod", "600", home().resolve(file)).run().requireSuccess();
    Command.of("chown", "-R", USER_ID + ":" + USER_ID, home()).run().requireSuccess();
  }

  /** A command of the operator's, in their home folder. It may begin with NAME=VALUE words. */
  Command command(Object... words) {
    List<Object> enter = List.of("-t", pid(), "-a", "-S", USER_ID, "-G", USER_ID);
    List<String> variables =
        List.of(
            "HOME=" + HOME, "PATH=/usr/bin:/bin", "JAVA_HOME=" + System.getProperty("java.home"));
    return Command.of("nsenter", enter, "env", "-i", "-C", HOME, variables, Arrays.asList(words));
  }

  CommandResult run(Object... words) {
    return command(words).run();
  }

  /** A command of root's that has this machine's network, but the test's files. */
  Command onNetwork(Object... words) {
    return Command.of("nsenter", "-t", pid(), "--net", Arrays.asList(words));
  }

  void ip(String arguments) {
    onNetwork("ip", List.of(arguments.split(" "))).run().requireSuccess();
  }

  /** Drops the packets that match, such as "tcp dport 8021", in and out, until {@link #unblock}. */
  void block(String match) {
    String chain = "chain %1$s { type filter hook %1$s priority 0; %2$s drop; };";
    String table = chain.formatted("input", match) + chain.formatted("output", match);
    onNetwork("nft", "add table inet test { " + table + " }").run().requireSuccess();
  }

  void unblock() {
    onNetwork("nft", "flush ruleset").run().requireSuccess();
  }

  /** The command lines of what the operator runs here, apart from SSH sessions that are ending. */
  List<String> programs() {
    return Command.of("nsenter", "-t", pid(), "-a", "ps", "-ww", "-U", USER_ID, "-o", "stat=,args=")
        .run()
        .out()
        .lines()
        .filter(line -> !line.startsWith("Z") && !line.contains("sshd"))
        .toList();
  }

  @Override
  public void close() {
    Processes.kill(init);
    boot.close();
  }
}
