package dev.drover.child.loading;

import java.io.IOException;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Explains a linkage error by the jars that hold the class that it names. */
public final class ClassConflicts {
  private static final Pattern CLASS_NAME = Pattern.compile("(?:[a-z][\\w]*[./])+[A-Z][\\w$]*");

  private ClassConflicts() {}

  /** Returns sentences to follow the error's own, or empty text. */
  public static String explain(LinkageError error, JobClassPath classPath) {
    Matcher names = CLASS_NAME.matcher(String.valueOf(error.getMessage()));
    while (names.find()) {
      String name = names.group().replace('/', '.');
      String resource = ClassFile.resourceName(name);
      List<String> jars = new ArrayList<>();
      try {
        classPath.findAll(resource).forEach(url -> jars.add("the job's " + jarName(url)));
      } catch (IOException e) {
        return "";
      }
      URL hadoops = ClassLoader.getSystemResource(resource);
      if (hadoops != null && !jars.isEmpty() && !hadoops.equals(classPath.find(resource))) {
        return ". %s is in Hadoop's %s and in %s. To prefer the job's, set mapreduce.job.classloader=true."
            .formatted(name, jarName(hadoops), String.join(" and ", jars));
      }
      if (jars.size() > 1) {
        return ". %s is in %s. Ship only one version.".formatted(name, String.join(" and ", jars));
      }
    }
    return "";
  }

  private static String jarName(URL url) {
    String path = url.getPath();
    int end = path.indexOf("!/");
    return end < 0 ? path : path.substring(path.lastIndexOf('/', end) + 1, end);
  }
}
