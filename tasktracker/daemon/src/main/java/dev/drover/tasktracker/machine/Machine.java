package dev.drover.tasktracker.machine;

import com.sun.management.OperatingSystemMXBean;
import dev.drover.protocol.UserException;
import dev.drover.protocol.message.WorkerInfo;
import dev.drover.protocol.security.WorkerSecurity;
import dev.drover.protocol.settings.HostAndPort;
import dev.drover.protocol.settings.Installation;
import dev.drover.protocol.settings.Settings;
import dev.drover.protocol.settings.TaskTrackerSettings;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Set;

/** What a worker tells the JobTracker about the machine it runs on. */
public final class Machine {
  /** The memory of a task whose job does not choose, as in Hadoop. */
  public static final int DEFAULT_TASK_MEMORY_MB = 1024;

  private static final double MEMORY_SHARE = 0.8;
  private static final Path KERNEL_HOST_NAME = Path.of("/proc/sys/kernel/hostname");

  private Machine() {}

  /**
   * From {@link #sized} settings. Leaves out the ports, which are known once the servers listen.
   */
  public static WorkerInfo describe(Settings settings, WorkerSecurity security) {
    String host = settings.get(TaskTrackerSettings.HOST);
    String address = settings.get(TaskTrackerSettings.ADDRESS);
    try {
      String name = host.isEmpty() ? hostName() : host;
      InetAddress local = addressFacing(security.trackerAddress());
      return WorkerInfo.newBuilder()
          .setHost(name)
          .setShuffleAddress(address.isEmpty() ? local.getHostAddress() : address)
          .addAllHostAliases(host.isEmpty() ? aliases(name, local, security) : Set.of())
          .setCores(settings.get(TaskTrackerSettings.CORES))
          .setMemoryMb(settings.get(TaskTrackerSettings.MEMORY_MB))
          .setRack(settings.get(TaskTrackerSettings.RACK))
          .setVersion(Installation.VERSION)
          .setJavaVersion(Runtime.version().toString())
          .build();
    } catch (IOException e) {
      throw new UserException(
          "This machine has no way to the JobTracker at %s (%s). Check the name and the network."
              .formatted(security.trackerAddress(), e),
          e);
    }
  }

  /**
   * Fills in the cores and memory that are not set with one worker's share of the machine. The JVM
   * reports a container's limits where there are any.
   */
  public static Settings sized(Settings settings, int sharers) {
    Settings sized = settings;
    if (settings.get(TaskTrackerSettings.CORES) == 0) {
      int cores = Runtime.getRuntime().availableProcessors();
      sized =
          sized.with(TaskTrackerSettings.CORES, Math.max(1, Math.round((float) cores / sharers)));
    }
    if (settings.get(TaskTrackerSettings.MEMORY_MB) == 0) {
      OperatingSystemMXBean system =
          (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
      int share = (int) ((system.getTotalMemorySize() >> 20) * MEMORY_SHARE / sharers);
      sized = sized.with(TaskTrackerSettings.MEMORY_MB, Math.max(DEFAULT_TASK_MEMORY_MB, share));
    }
    return sized;
  }

  /** Asks the kernel, since the JDK refuses to tell a name that does not resolve. */
  private static String hostName() throws IOException {
    return Files.exists(KERNEL_HOST_NAME)
        ? Files.readString(KERNEL_HOST_NAME).strip()
        : InetAddress.getLocalHost().getHostName();
  }

  /** Connecting a datagram socket sends nothing, but makes the kernel choose the interface. */
  private static InetAddress addressFacing(HostAndPort tracker) throws IOException {
    InetAddress target = InetAddress.getAllByName(tracker.host())[0];
    if (target.isLoopbackAddress()) {
      return InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
    }
    try (DatagramSocket socket = new DatagramSocket()) {
      socket.connect(new InetSocketAddress(target, tracker.port()));
      return socket.getLocalAddress();
    }
  }

  private static Set<String> aliases(String name, InetAddress local, WorkerSecurity security)
      throws IOException {
    Set<String> aliases = new LinkedHashSet<>();
    aliases.add(name.replaceFirst("\\..*", ""));
    NetworkInterface.networkInterfaces()
        .flatMap(NetworkInterface::inetAddresses)
        .filter(address -> !address.isLoopbackAddress() && !address.isLinkLocalAddress())
        .forEach(address -> aliases.add(address.getHostAddress()));
    if (!security.spansMachines()) {
      aliases.add("localhost");
      aliases.add(HostAndPort.LOOPBACK);
    } else if (!local.isLoopbackAddress()) {
      aliases.add(local.getCanonicalHostName());
    }
    aliases.remove(name);
    return aliases;
  }
}
