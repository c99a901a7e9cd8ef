package dev.drover.protocol.launch;

import dev.drover.protocol.settings.Installation;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * The kinds of JVM that Drover runs. Their options are in {@code bin/jvm/*.args}, which {@code
 * bin/drover} passes too.
 */
@SuppressWarnings("ImmutableEnumChecker") // The lists come from List.of.
public enum Jvm {
  DRIVER(
      "dev.drover.client.command.DriverMain",
      List.of("drover-patches.jar", "drover-client.jar", "hadoop/*"),
      List.of("common", "hadoop", "driver"),
      "-XX:+UseSerialGC"),
  CHILD(
      "dev.drover.child.ChildMain",
      List.of("drover-patches.jar", "drover-child.jar", "hadoop/*"),
      List.of("common", "hadoop", "resident", "child"),
      "-XX:+UseSerialGC"),
  DAEMON(
      "dev.drover.admin.AdminMain",
      List.of("daemon/*"),
      List.of("common", "daemon"),
      "-XX:+UseG1GC");

  /** The JVM refuses to start when two collectors are named. */
  private static final Pattern COLLECTOR_CHOICE =
      Pattern.compile("-XX:\\+Use(Serial|Parallel|G1|Z|Shenandoah|Epsilon)GC");

  private final String mainClass;
  private final List<String> libraries;
  private final List<String> optionFiles;
  private final String defaultCollector;

  Jvm(String mainClass, List<String> libraries, List<String> optionFiles, String defaultCollector) {
    this.mainClass = mainClass;
    this.libraries = libraries;
    this.optionFiles = optionFiles;
    this.defaultCollector = defaultCollector;
  }

  /**
   * The command up to and including the main class, in a list to which the caller may add
   * arguments. Missing or stale class-data archives start being built in the background.
   *
   * @param options follow Drover's own, and so override them
   * @param extraClassPath follows Drover's own, which leaves the archive usable
   */
  public List<String> command(
      Installation installation, List<String> options, List<String> extraClassPath) {
    ClassArchives archives = new ClassArchives(installation);
    List<String> command = new ArrayList<>();
    command.add(java().toString());
    for (String name : optionFiles) {
      command.add("@" + installation.home().resolve("bin/jvm/" + name + ".args"));
    }
    if (options.stream().noneMatch(COLLECTOR_CHOICE.asMatchPredicate())) {
      command.add(defaultCollector);
    }
    archives.find(this).ifPresent(archive -> command.add("-XX:SharedArchiveFile=" + archive));
    if (this != CHILD) {
      command.addAll(archives.folderProperties());
    }
    command.addAll(options);
    List<String> classPath = new ArrayList<>(classPath(installation));
    classPath.addAll(extraClassPath);
    command.addAll(List.of("-cp", String.join(File.pathSeparator, classPath), mainClass));
    return command;
  }

  /** Jars, and folders of jars that end in a star. */
  public List<String> classPath(Installation installation) {
    Path lib = installation.lib();
    return libraries.stream().map(name -> lib.resolve(name).toString()).toList();
  }

  String lowerCaseName() {
    return name().toLowerCase(Locale.ROOT);
  }

  static Path java() {
    return Path.of(System.getProperty("java.home"), "bin", "java");
  }
}
