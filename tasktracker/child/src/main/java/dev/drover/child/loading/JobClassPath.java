package dev.drover.child.loading;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A job's jars and folders, with each class file as it was read and examined. It outlives the class
 * loaders that are made from it.
 */
public final class JobClassPath implements Closeable {
  private final URLClassLoader finder;
  private final Map<String, ClassFile> classFiles = new ConcurrentHashMap<>();
  private final Map<Class<?>, List<String>> providers = new HashMap<>();

  JobClassPath(List<Path> entries) throws IOException {
    URL[] urls = new URL[entries.size()];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = entries.get(i).toUri().toURL();
    }
    finder = new URLClassLoader(urls, null);
  }

  public static boolean isJobClass(Class<?> type) {
    return type.getClassLoader() instanceof JobClassLoader;
  }

  public boolean supplies(String className) {
    return find(ClassFile.resourceName(className)) != null;
  }

  /** The names of the classes that these jars declare as providers of a service. */
  public List<String> providers(Class<?> service) throws IOException {
    List<String> names = providers.get(service);
    if (names == null) {
      names = new ArrayList<>();
      for (URL url : findAll("META-INF/services/" + service.getName())) {
        try (InputStream in = url.openStream()) {
          for (String line : new String(in.readAllBytes(), UTF_8).lines().toList()) {
            String name = line.replaceFirst("#.*", "").strip();
            if (!name.isEmpty()) {
              names.add(name);
            }
          }
        }
      }
      providers.put(service, names);
    }
    return names;
  }

  @Override
  public void close() throws IOException {
    finder.close();
  }

  URL[] urls() {
    return finder.getURLs();
  }

  @Nullable URL find(String resource) {
    return finder.findResource(resource);
  }

  List<URL> findAll(String resource) throws IOException {
    return Collections.list(finder.findResources(resource));
  }

  Map<String, ClassFile> classFiles() {
    return classFiles;
  }
}
