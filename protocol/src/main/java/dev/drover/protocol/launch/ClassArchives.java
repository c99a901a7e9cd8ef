package dev.drover.protocol.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.drover.protocol.settings.Installation;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The class-data archives of one installation and one Java runtime, which spare a new JVM most of
 * its class loading. They are made from the lists in {@code bin/jvm/*.classes}, by a background
 * process, when first missed. Everything works without them.
 *
 * <p>Their folder holds {@code owner}, by which {@code bin/drover} recognises it, and for each kind
 * of JVM an archive, a stamp of the files it was made from, and the log of its making. An archive
 * gets its name only when it is complete and on disk.
 */
public final class ClassArchives {
  private static final String FOLDER_PROPERTY = "drover.archive.dir";

  /** As the value of DROVER_ARCHIVE_DIR, turns archives off. */
  private static final String NONE = "none";

  /** Written in two parts, so that shading leaves the name that the daemons' jar has. */
  private static final String BUILDER_CLASS =
      String.join(".", "dev.drover", "protocol.launch.ClassArchives");

  private static @Nullable Process builder;

  private final Installation installation;
  private final String root;

  /** Keeps the archives in DROVER_ARCHIVE_DIR, or else under the data folder. */
  public ClassArchives(Installation installation) {
    this.installation = installation;
    String chosen = System.getProperty(FOLDER_PROPERTY, System.getenv("DROVER_ARCHIVE_DIR"));
    if (chosen == null || chosen.isEmpty()) {
      root = installation.data().resolve("archives").toString();
    } else {
      root = chosen.equals(NONE) ? NONE : Path.of(chosen).toAbsolutePath().toString();
    }
  }

  /** Builds what is missing or stale, after waiting for any other process that is doing so. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    new ClassArchives(Installation.fromEnvironment()).build();
  }

  /** The archive, if it is current. Otherwise starts a process that builds all that are not. */
  public Optional<Path> find(Jvm jvm) {
    if (root.equals(NONE) || !Files.exists(classList(jvm))) {
      return Optional.empty();
    }
    try {
      Path folder = folder();
      if (isCurrent(folder, jvm)) {
        return Optional.of(file(folder, jvm, ".jsa")).filter(Files::exists);
      }
      startBuilder(folder);
    } catch (IOException e) {
      // A full or read-only folder costs only start-up time.
    }
    return Optional.empty();
  }

  /** The processes of background builds. If they are ended, the next JVM to start begins again. */
  public List<ProcessHandle> builders() {
    List<String> marks = List.of("-D" + FOLDER_PROPERTY + "=" + root, BUILDER_CLASS);
    return ProcessHandle.allProcesses()
        .filter(
            process -> List.of(process.info().arguments().orElse(new String[0])).containsAll(marks))
        .flatMap(process -> Stream.concat(Stream.of(process), process.descendants()))
        .toList();
  }

  /** The system properties that give another JVM the same installation and archives. */
  List<String> folderProperties() {
    return List.of(
        "-D" + Installation.HOME_KEY + "=" + installation.home(),
        "-D" + Installation.CONF_KEY + "=" + installation.conf(),
        "-D" + Installation.DATA_KEY + "=" + installation.data(),
        "-D" + FOLDER_PROPERTY + "=" + root);
  }

  private void startBuilder(Path folder) throws IOException {
    synchronized (ClassArchives.class) {
      if ((builder != null && builder.isAlive()) || isLocked(folder)) {
        return;
      }
      List<String> command =
          new ArrayList<>(List.of("nice", "-n", "19", Jvm.java().toString(), "-XX:+UseSerialGC"));
      command.addAll(folderProperties());

      command.addAll(List.of("-cp", classPath(Jvm.DAEMON), BUILDER_CLASS));
      builder =
          new ProcessBuilder(command)
              .redirectErrorStream(true)
              .redirectOutput(Redirect.DISCARD)
              .start();
    }
  }

  private static synchronized boolean isLocked(Path folder) throws IOException {
    try (FileChannel lockFile = openLock(folder);
        FileLock lock = lockFile.tryLock()) {
      return lock == null;
    }
  }

  private static FileChannel openLock(Path folder) throws IOException {
    return FileChannel.open(Files.createDirectories(folder).resolve("lock"), CREATE, WRITE);
  }

  private void build() throws IOException, InterruptedException {
    if (root.equals(NONE)) {
      return;
    }
    Path folder = folder();
    try (FileChannel lockFile = openLock(folder)) {
      lockFile.lock();

      replace(folder.resolve("owner"), owner());
      for (Jvm jvm : Jvm.values()) {
        if (Files.exists(classList(jvm)) && !isCurrent(folder, jvm)) {
          dump(folder, jvm);
        }
      }
    }
  }

  /** A dump that the JVM refuses is stamped too, so that it is not tried on every start. */
  private void dump(Path folder, Jvm jvm) throws IOException, InterruptedException {
    String stamp = stamp(jvm);
    Path archive = file(folder, jvm, ".jsa");
    Files.deleteIfExists(archive);
    try (var leftovers = Files.newDirectoryStream(folder, "*.part")) {
      for (Path leftover : leftovers) {
        Files.deleteIfExists(leftover);
      }
    }
    // The dump of a builder that was killed may still be writing, so each has its own file.
    Path draft = file(folder, jvm, "." + ProcessHandle.current().pid() + ".part");
    int exitCode =
        new ProcessBuilder(
                Jvm.java().toString(),
                "-Xshare:dump",
                "-XX:+UseG1GC",
                "-XX:SharedClassListFile=" + classList(jvm),
                "-XX:SharedArchiveFile=" + draft,
                "-cp",
                classPath(jvm))
            .redirectErrorStream(true)
            .redirectOutput(file(folder, jvm, ".log").toFile())
            .start()
            .waitFor();
    if (exitCode == 0) {
      try (FileChannel written = FileChannel.open(draft)) {
        written.force(true);
      }
      Files.move(draft, archive, ATOMIC_MOVE);
    }
    boolean endedBySignal = exitCode > 128;
    if (!endedBySignal) {
      replace(file(folder, jvm, ".stamp"), stamp);
    }
  }

  private boolean isCurrent(Path folder, Jvm jvm) throws IOException {
    Path stampFile = file(folder, jvm, ".stamp");
    return Files.exists(stampFile) && Files.readString(stampFile).equals(stamp(jvm));
  }

  private String stamp(Jvm jvm) {
    List<File> sources = new ArrayList<>();
    for (String entry : jvm.classPath(installation)) {
      File file = new File(entry);
      File[] jars = entry.endsWith("*") ? file.getParentFile().listFiles() : null;
      sources.addAll(jars == null ? List.of(file) : List.of(jars));
    }
    StringBuilder stamp = new StringBuilder(System.getProperty("java.vm.version")).append('\n');
    // A changed list is only a reason to rebuild, so touching it should not be one.
    stamp.append(classList(jvm).toFile().length()).append('\n');
    for (File source : sources) {
      stamp.append(source.getName()).append(' ').append(source.length());
      stamp.append(' ').append(source.lastModified()).append('\n');
    }
    return stamp.toString();
  }

  private Path folder() throws IOException {
    return Path.of(root, Integer.toHexString(owner().hashCode()));
  }

  private String owner() throws IOException {
    return Jvm.java().toRealPath() + "\n" + installation.lib().toRealPath() + "\n";
  }

  private String classPath(Jvm jvm) {
    return String.join(File.pathSeparator, jvm.classPath(installation));
  }

  private Path classList(Jvm jvm) {
    return installation.home().resolve("bin/jvm/" + jvm.lowerCaseName() + ".classes");
  }

  private static Path file(Path folder, Jvm jvm, String ending) {
    return folder.resolve(jvm.lowerCaseName() + ending);
  }

  private static void replace(Path file, String content) throws IOException {
    Path draft = file.resolveSibling(file.getFileName() + ".new");
    Files.move(Files.write(draft, content.getBytes(UTF_8)), file, ATOMIC_MOVE);
  }
}
