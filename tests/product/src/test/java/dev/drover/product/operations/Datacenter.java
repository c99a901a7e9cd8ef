package dev.drover.product.operations;

import dev.drover.harness.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;

/**
 * Machines on one private network that has no way out. The first can log in to the others. As on
 * Debian, each one's own name maps to loopback.
 */
final class Datacenter implements AutoCloseable {
  private static final String SUBNET = "10.77.0.";

  private final List<Machine> machines = new ArrayList<>();
  private final Path root;
  private final List<String> names;

  Datacenter(Path root, List<String> names) throws IOException {
    this.root = root;
    this.names = names;
    Files.setPosixFilePermissions(
        Files.createDirectory(shared()), PosixFilePermissions.fromString("rwxrwxrwx"));
    String login = newKey(root.resolve("login_key"));
    StringBuilder knownHosts = new StringBuilder();
    for (String name : names) {
      Path disk = Files.createDirectories(root.resolve(name).resolve("home")).getParent();
      knownHosts.append(name).append(' ').append(newKey(disk.resolve("host_key")));
      writeSystemFiles(name, disk);
      Machine machine = new Machine(name, addressOf(name), disk, shared());
      machines.add(machine);
      machine.write(".ssh/authorized_keys", login);
    }
    Machine first = machines.get(0);
    first.write(".ssh/id_ed25519", Files.readString(root.resolve("login_key")));
    first.write(".ssh/known_hosts", knownHosts.toString());
    connect(first);
  }

  Machine machine(String name) {
    return machines.get(names.indexOf(name));
  }

  List<Machine> machines() {
    return machines;
  }

  /** What all machines have mounted at {@link Machine#SHARED}. */
  Path shared() {
    return root.resolve("shared");
  }

  @Override
  public void close() {
    machines.forEach(Machine::close);
  }

  /** The first machine holds the switch, and before it an interface that leads nowhere. */
  private void connect(Machine first) {
    for (String device : List.of("nowhere", "switch")) {
      first.ip("link add name " + device + " up type bridge");
    }
    first.ip("link add name stub0 master nowhere up type veth peer name stub1");
    first.ip("link set stub1 up");
    first.ip("address add 10.66.0.1/24 dev nowhere");
    first.ip("address add " + first.address() + "/24 dev switch");
    for (Machine other : machines.subList(1, machines.size())) {
      first.ip(
          "link add name to-%s master switch up type veth peer name eth0 netns %d"
              .formatted(other.name(), other.pid()));
      other.ip("address add " + other.address() + "/24 dev eth0");
      other.ip("link set eth0 up");
    }
  }

  private void writeSystemFiles(String name, Path disk) throws IOException {
    Files.writeString(
        disk.resolve("passwd"),
        """
        root:*:0:0::/root:/bin/bash
        sshd:*:100:65534::/run/sshd:/usr/sbin/nologin
        %1$s:*:%2$d:%2$d::%3$s:/bin/bash
        """
            .formatted(Machine.USER, Machine.USER_ID, Machine.HOME));
    StringBuilder hosts = new StringBuilder("127.0.0.1 localhost\n");
    for (String other : names) {
      hosts.append(other.equals(name) ? "127.0.1.1" : addressOf(other)).append(" " + other + "\n");
    }
    Files.writeString(disk.resolve("hosts"), hosts);
    Files.writeString(
        disk.resolve("sshd_config"),
        """
        HostKey /run/host_key
        UsePAM no
        PasswordAuthentication no
        KbdInteractiveAuthentication no
        KexAlgorithms curve25519-sha256
        SetEnv JAVA_HOME=%s
        """
            .formatted(System.getProperty("java.home")));
  }

  private String addressOf(String name) {
    return SUBNET + (names.indexOf(name) + 1);
  }

  /** Returns the public half. */
  private static String newKey(Path file) throws IOException {
    Command.of("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", file).run().requireSuccess();
    return Files.readString(Path.of(file + ".pub"));
  }
}
