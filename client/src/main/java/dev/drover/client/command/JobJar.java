package dev.drover.client.command;

import dev.drover.client.submission.Scratch;
import dev.drover.protocol.UserException;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import org.apache.hadoop.util.ApplicationClassLoader;
import org.apache.hadoop.util.RunJar;
import org.apache.hadoop.util.StringUtils;

/** A jar and the main class to run from it, chosen and loaded as {@code hadoop jar} does. */
record JobJar(File file, String mainClass, List<String> arguments) {
  /** Classes load as well from the jar, but a driver may open its resources as files. */
  private static final Pattern UNPACKED =
      Pattern.compile("(classes|lib)/.*|(?!META-INF/).*(?<!\\.class)");

  /** The first word names the class, unless the jar's manifest does. */
  static JobJar open(String path, List<String> words) {
    File file = new File(path).getAbsoluteFile();
    if (!file.isFile()) {
      throw new UserException(
          "The jar "
              + file
              + (file.exists() ? " is not a file." : " does not exist.")
              + " Check its path.");
    }
    try (JarFile jar = new JarFile(file)) {
      Manifest manifest = jar.getManifest();
      String declared =
          manifest == null
              ? null
              : manifest.getMainAttributes().getValue(Attributes.Name.MAIN_CLASS);
      if (declared != null) {
        return new JobJar(file, declared.strip().replace('/', '.'), words);
      }
    } catch (IOException e) {
      throw new UserException(file + " is not a readable jar (" + e.getMessage() + ").", e);
    }
    if (words.isEmpty()) {
      throw new UserException(
          file.getName()
              + " names no main class. Give one: drover jar "
              + path
              + " CLASS [ARGUMENTS]");
    }
    return new JobJar(file, words.get(0).replace('/', '.'), words.subList(1, words.size()));
  }

  /** Finds the main method, and makes its loader the thread's. Runs none of the jar's code. */
  Method load() throws IOException {
    ClassLoader loader = newLoader(unpack());
    Thread.currentThread().setContextClassLoader(loader);
    try {
      Method main = Class.forName(mainClass, false, loader).getMethod("main", String[].class);
      if (!Modifier.isStatic(main.getModifiers())) {
        throw new NoSuchMethodException();
      }
      main.setAccessible(true);
      return main;
    } catch (ClassNotFoundException e) {
      throw new UserException(
          "The class %s is not in %s. Give its full name, with the package."
              .formatted(mainClass, file.getName()),
          e);
    } catch (NoSuchMethodException e) {
      throw new UserException(mainClass + " has no method 'public static void main(String[])'.", e);
    } catch (UnsupportedClassVersionError e) {
      throw new UserException(
          "%s was compiled for a later Java than this one, %d. Set JAVA_HOME, or compile with --release %2$d."
              .formatted(mainClass, Runtime.version().feature()),
          e);
    } catch (NoClassDefFoundError e) {
      throw new UserException(
          "%s needs the class %s. Put its jar in the job jar's lib/ folder, or on HADOOP_CLASSPATH."
              .formatted(mainClass, e.getMessage()),
          e);
    }
  }

  void invoke(Method main) throws Throwable {
    try {
      main.invoke(null, (Object) arguments.toArray(new String[0]));
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    }
  }

  private List<File> unpack() throws IOException {
    File folder = Files.createDirectory(Scratch.newPath("jar")).toFile();
    if (!Boolean.parseBoolean(System.getenv(RunJar.HADOOP_CLIENT_SKIP_UNJAR))) {
      RunJar.unJar(file, folder, UNPACKED);
    }
    List<File> classPath = new ArrayList<>(List.of(folder, file, new File(folder, "classes")));
    File[] libraries = Objects.requireNonNullElse(new File(folder, "lib").listFiles(), new File[0]);
    Arrays.sort(libraries);
    classPath.addAll(List.of(libraries));
    classPath.removeIf(entry -> !entry.exists());
    return classPath;
  }

  private static ClassLoader newLoader(List<File> classPath) throws IOException {
    ClassLoader parent = ClassLoader.getSystemClassLoader();
    if (Boolean.parseBoolean(System.getenv(RunJar.HADOOP_USE_CLIENT_CLASSLOADER))) {
      String extra = System.getenv(RunJar.HADOOP_CLASSPATH);
      String systemClasses = System.getenv(RunJar.HADOOP_CLIENT_CLASSLOADER_SYSTEM_CLASSES);
      return new ApplicationClassLoader(
          StringUtils.join(File.pathSeparator, classPath)
              + (extra == null ? "" : File.pathSeparator + extra),
          parent,
          systemClasses == null ? null : List.of(StringUtils.getTrimmedStrings(systemClasses)));
    }
    URL[] urls = new URL[classPath.size()];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = classPath.get(i).toURI().toURL();
    }
    return new URLClassLoader(urls, parent);
  }
}
