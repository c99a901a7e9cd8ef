package dev.drover.tasktracker.localization;

import dev.drover.tasktracker.storage.Folders;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/**
 * Finds class-path entries that add classes to Hadoop's own packages. Such classes may use
 * package-private members, which works only if Hadoop's class loader loads them too.
 */
public final class HadoopPackages {
  private static final String PREFIX = "org/apache/hadoop/";

  private final Path jarFolder;
  private final Set<String> classes = new HashSet<>();
  private final Set<String> packages = new HashSet<>();

  public HadoopPackages(Path jarFolder) {
    this.jarFolder = jarFolder;
  }

  boolean areExtendedBy(List<Path> classpath) throws IOException {
    for (Path entry : classpath) {
      List<String> candidates = hadoopClassesIn(entry);
      if (!candidates.isEmpty() && includeAddition(candidates)) {
        return true;
      }
    }
    return false;
  }

  /** Reads Hadoop's jars when first needed: most jobs have no class with the prefix. */
  private synchronized boolean includeAddition(List<String> candidates) throws IOException {
    if (classes.isEmpty()) {
      Set<String> found = new HashSet<>();
      for (Path jar : Folders.list(jarFolder)) {
        String name = String.valueOf(jar.getFileName());
        if (name.startsWith("hadoop-") && !name.startsWith("hadoop-shaded-")) {
          found.addAll(hadoopClassesIn(jar));
        }
      }
      classes.addAll(found);
      found.forEach(name -> packages.add(packageOf(name)));
    }
    return candidates.stream()
        .anyMatch(name -> packages.contains(packageOf(name)) && !classes.contains(name));
  }

  private static List<String> hadoopClassesIn(Path entry) throws IOException {
    if (Files.isDirectory(entry)) {
      return hadoopClasses(
          Folders.regularFiles(entry).stream()
              .map(file -> entry.relativize(file).toString().replace(File.separatorChar, '/')));
    }
    try (ZipFile jar = new ZipFile(entry.toFile())) {
      return hadoopClasses(jar.stream().map(ZipEntry::getName));
    } catch (ZipException notAJar) {
      // The JVM skips such an entry too.
      return List.of();
    }
  }

  private static List<String> hadoopClasses(Stream<String> names) {
    return names.filter(name -> name.startsWith(PREFIX) && name.endsWith(".class")).toList();
  }

  private static String packageOf(String name) {
    return name.substring(0, name.lastIndexOf('/'));
  }
}
