package dev.drover.child.loading;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;

/**
 * Loads a job's classes as if they stood on the class path that Hadoop gives a task: the working
 * folder, Hadoop's jars, then the job's. It is a URLClassLoader because libraries ask for the URLs.
 */
final class JobClassLoader extends URLClassLoader {
  static {
    registerAsParallelCapable();
  }

  private final JobClassPath classPath;
  private final SearchOrder order;
  private final File workingFolder;
  private final StaticState statics = new StaticState();
  private volatile Map<String, URL> siteFiles = Map.of();

  JobClassLoader(JobClassPath classPath, SearchOrder order, Path workingFolder) {
    super(new URL[0], JobClassLoader.class.getClassLoader());
    this.classPath = classPath;
    this.order = order;
    this.workingFolder = workingFolder.toFile();
  }

  StaticState statics() {
    return statics;
  }

  /** Sets the resources, by name, that stand in for the folder of Hadoop's site files. */
  void offerSiteFiles(Map<String, URL> files) {
    siteFiles = files;
  }

  @Override
  public URL[] getURLs() {
    return classPath.urls();
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (order.inJvm() || name.startsWith("java.")) {
      return getParent().loadClass(name);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      ClassFile file = classPath.classFiles().get(name);
      if (file == null) {
        Class<?> shared = isOwnFirst(name) ? null : sharedClass(name);
        if (shared != null) {
          return shared;
        }
        file = read(name);
      }
      return define(name, file);
    }
  }

  @Override
  public @Nullable URL getResource(String name) {
    URL url = inWorkingFolder(name);
    if (url == null) {
      url = siteFiles.get(name);
    }
    if (url == null && order.jobComesFirst(name)) {
      url = findResource(name);
    }
    if (url == null) {
      url = getParent().getResource(name);
    }
    return url == null ? findResource(name) : url;
  }

  @Override
  public Enumeration<URL> getResources(String name) throws IOException {
    List<URL> urls = Collections.list(getParent().getResources(name));
    urls.addAll(order.jobComesFirst(name) ? 0 : urls.size(), Collections.list(findResources(name)));
    URL nearest = inWorkingFolder(name);
    if (nearest != null && !order.inJvm()) {
      urls.add(0, nearest);
    }
    return Collections.enumeration(urls);
  }

  @Override
  public @Nullable InputStream getResourceAsStream(String name) {
    URL url = getResource(name);
    try {
      return url == null ? null : url.openStream();
    } catch (IOException e) {
      return null;
    }
  }

  @Override
  public @Nullable URL findResource(String name) {
    return order.inJvm() ? null : classPath.find(name);
  }

  @Override
  public Enumeration<URL> findResources(String name) throws IOException {
    return Collections.enumeration(order.inJvm() ? List.of() : classPath.findAll(name));
  }

  private boolean isOwnFirst(String name) {
    return order.isCopied(name) || (order.jobComesFirst(name) && classPath.supplies(name));
  }

  private @Nullable Class<?> sharedClass(String name) {
    try {
      return getParent().loadClass(name);
    } catch (ClassNotFoundException e) {
      return null;
    }
  }

  /** Where the class is that this loader would define itself. */
  private @Nullable URL locate(String className) {
    String resource = ClassFile.resourceName(className);
    boolean hadoopFirst = order.isCopied(className) && !order.jobComesFirst(className);
    URL url = hadoopFirst ? getParent().getResource(resource) : null;
    url = url == null ? classPath.find(resource) : url;
    return url == null && order.isCopied(className) ? getParent().getResource(resource) : url;
  }

  private ClassFile read(String name) throws ClassNotFoundException {
    URL nearest = inWorkingFolder(ClassFile.resourceName(name));
    URL url = nearest == null ? locate(name) : nearest;
    if (url == null) {
      throw new ClassNotFoundException(name);
    }
    try {
      ClassFile file = ClassFile.read(name, url, this::readOwnClass);
      if (nearest == null) {
        classPath.classFiles().put(name, file);
      } else {
        statics.object(name + " came from the working folder");
      }
      return file;
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  private @Nullable ClassReader readOwnClass(String internalName) {
    String name = internalName.replace('/', '.');
    URL url = name.startsWith("java.") ? null : locate(name);
    if (url == null || (!isOwnFirst(name) && sharedClass(name) != null)) {
      return null;
    }
    try (InputStream in = url.openStream()) {
      return new ClassReader(in.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Class<?> define(String name, ClassFile file) {
    String packageName = name.substring(0, Math.max(0, name.lastIndexOf('.')));
    Manifest manifest = file.manifest();
    if (manifest != null && !packageName.isEmpty()) {
      synchronized (getClassLoadingLock(packageName + '.')) {
        if (getDefinedPackage(packageName) == null) {
          definePackage(packageName, manifest, file.location());
        }
      }
    }
    CodeSource source = new CodeSource(file.location(), (CodeSigner[]) null);
    Class<?> type = defineClass(name, file.bytes(), 0, file.bytes().length, source);
    statics.noteLoaded(type, file.statics());
    return type;
  }

  private @Nullable URL inWorkingFolder(String name) {
    File file = new File(workingFolder, name);
    try {
      return !name.startsWith("/") && file.exists() ? file.toURI().toURL() : null;
    } catch (MalformedURLException e) {
      return null;
    }
  }
}
