package dev.drover.testkit;

import dev.drover.client.provider.DroverProvider;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lays out an installation from the jars inside this one, and the Hadoop on the class path. */
final class TestInstallation {
  private static final String PACKED_FOLDER = "drover-installation";

  /** A line of Maven's dependency list: group, artifact, type and so on. */
  private static final Pattern COORDINATES = Pattern.compile("[\\w.-]+:([\\w.-]+):jar:");

  private TestInstallation() {}

  /** Returns the rest of the class path, which is the test's own, as entries for -libjars. */
  static List<String> unpack(Path home) throws IOException {
    Path testKit = location(TestInstallation.class);
    try (FileSystem jar = FileSystems.newFileSystem(testKit)) {
      copy(jar.getPath(PACKED_FOLDER), home);
    }
    Pattern hadoopJar = hadoopJarNames(home.resolve("hadoop-libraries.txt"));
    Path hadoop = Files.createDirectory(home.resolve("lib/hadoop"));
    List<Path> ours = List.of(testKit, location(DroverProvider.class));
    List<String> own = new ArrayList<>();
    String[] entries = System.getProperty("java.class.path").split(File.pathSeparator, -1);
    for (int i = 0; i < entries.length; i++) {
      Path entry = Path.of(entries[i]).toAbsolutePath().normalize();
      if (entries[i].isEmpty() || !Files.exists(entry) || ours.contains(entry)) {
        continue;
      }
      String uniqueName = i + "-" + entry.getFileName();
      if (hadoopJar.matcher(String.valueOf(entry.getFileName())).matches()) {
        Files.createSymbolicLink(hadoop.resolve(uniqueName), entry);
      } else if (Files.isDirectory(entry) || uniqueName.endsWith(".jar")) {
        own.add(entry.toUri().toString().replace(",", "%2C") + "#test-class-path-" + i);
      }
    }
    return own;
  }

  private static Pattern hadoopJarNames(Path list) throws IOException {
    return Pattern.compile(
        COORDINATES
            .matcher(Files.readString(list))
            .results()
            .map(coordinates -> Pattern.quote(coordinates.group(1)))
            .collect(Collectors.joining("|", "(", ")-\\d.*\\.jar")));
  }

  private static void copy(Path from, Path to) throws IOException {
    try (Stream<Path> walk = Files.walk(from)) {
      for (Path file : walk.filter(Files::isRegularFile).toList()) {
        Path target = to.resolve(from.relativize(file).toString());
        Files.createDirectories(target.resolveSibling(""));
        Files.copy(file, target);
      }
    }
  }

  private static Path location(Class<?> type) {
    return Path.of(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()));
  }
}
