package dev.drover.tasktracker.localization;

import dev.drover.protocol.message.LocalResource;
import dev.drover.protocol.message.Resource;
import dev.drover.tasktracker.storage.Folders;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/**
 * A job's class path in Hadoop's order: the job jar, its classes/ and lib/, the jars in the working
 * folder whether or not the job listed them, then the other entries that it listed.
 */
final class JobClasspath {
  static final String JOB_JAR = "job.jar";

  private JobClasspath() {}

  static List<String> of(List<LocalResource> resources) {
    return resources.stream()
        .filter(local -> includes(local.getResource()))
        .sorted(Comparator.comparingInt(local -> rank(local.getResource())))
        .flatMap(local -> entries(local.getResource(), Path.of(local.getPath())).stream())
        .map(Path::toString)
        .distinct()
        .toList();
  }

  static boolean includes(Resource resource) {
    return resource.getKind() == Resource.Kind.JOB_JAR
        || resource.getOnClasspath()
        || isJar(resource.getLinkName());
  }

  /** What the resource contributes if it is included. */
  static List<Path> entries(Resource resource, Path path) {
    List<Path> entries = new ArrayList<>();
    if (resource.getKind() != Resource.Kind.JOB_JAR) {
      entries.add(path);
      return entries;
    }
    entries.add(path.resolve(JOB_JAR));
    if (Files.isDirectory(path.resolve("classes"))) {
      entries.add(path.resolve("classes"));
    }
    Folders.list(path.resolve("lib")).stream()
        .filter(file -> isJar(file.toString()))
        .forEach(entries::add);
    return entries;
  }

  private static int rank(Resource resource) {
    if (resource.getKind() == Resource.Kind.JOB_JAR) {
      return 0;
    }
    if (!isJar(resource.getLinkName())) {
      return 3;
    }
    return resource.getOnClasspath() ? 1 : 2;
  }

  private static boolean isJar(String name) {
    return name.toLowerCase(Locale.ROOT).endsWith(".jar");
  }
}
