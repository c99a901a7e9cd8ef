package dev.drover.child.loading;

import dev.drover.child.isolation.Internals;
import dev.drover.protocol.message.LocalJob;
import dev.drover.protocol.message.LocalResource;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.ResourceBundle;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives each attempt a class loader. An earlier attempt's is used again, with the code that has
 * been compiled for it, if {@link StaticState} proves that to be unobservable or the job asks for
 * it. The TaskTracker gives a JVM only one owner's jobs.
 */
public final class JobClasses {
  private static final Logger LOG = LoggerFactory.getLogger(JobClasses.class);
  private static final int MAX_CLASS_PATHS = 4;

  /** What is kept for one content of the class path. */
  private static final class Kept {
    final JobClassPath classPath;
    @Nullable JobClassLoader loader;

    /** Why the last loader was not as good as new, if it was not. */
    @Nullable String change;

    /** The job that has asked to go on with the loader all the same. */
    @Nullable String sharingJob;

    Kept(JobClassPath classPath) {
      this.classPath = classPath;
    }
  }

  private final Path workingFolder;
  private final Map<List<Object>, Kept> recent = new LinkedHashMap<>();
  private @Nullable Kept current;
  private LocalJob job = LocalJob.getDefaultInstance();

  public JobClasses(Path workingFolder) {
    this.workingFolder = workingFolder;
  }

  /** That of the last loader given out. */
  public JobClassPath classPath() {
    return Objects.requireNonNull(current).classPath;
  }

  /** The site files are resources by name. Also shows the job's jars in {@code java.class.path}. */
  public ClassLoader loaderFor(LocalJob newJob, Configuration conf, Map<String, URL> siteFiles)
      throws IOException {
    job = newJob;
    SearchOrder order = SearchOrder.of(job, conf);
    Kept kept = keptFor(order);
    current = kept;
    if (kept.change != null && !job.getJob().getSpec().getJobId().equals(kept.sharingJob)) {
      LOG.info("Loading the job's classes afresh, since {}", kept.change);
      dropLoader(kept);
      kept.change = null;
    }
    JobClassLoader loader = kept.loader;
    if (loader == null) {
      loader = new JobClassLoader(kept.classPath, order, workingFolder);
      kept.loader = loader;
    }
    loader.offerSiteFiles(siteFiles);
    SideEffects.follow(loader);
    if (!order.inJvm() && job.getClasspathCount() > 0) {
      String jars = String.join(File.pathSeparator, job.getClasspathList());
      System.setProperty(
          "java.class.path", System.getProperty("java.class.path") + File.pathSeparator + jars);
    }
    return loader;
  }

  /** Examines the loader after a task. Returns why the whole JVM is spent, or null. */
  public @Nullable String release() throws IOException {
    Kept kept = current;
    current = null;
    if (kept == null || kept.loader == null) {
      return null;
    }
    JobClassLoader loader = kept.loader;
    boolean jobAsks = job.getJob().getSpec().getTasksPerJvm() != 0;
    ResourceBundle.clearCache(loader);
    kept.change = loader.statics().findChange(loader);
    kept.sharingJob = jobAsks ? job.getJob().getSpec().getJobId() : null;
    SideEffects.follow(null);
    if (kept.change != null && !jobAsks) {
      // Its fields may hold much memory.
      dropLoader(kept);
    }
    return job.getClasspathInJvm() && !jobAsks
        ? "the job's classes extend Hadoop's packages, so only a new JVM gives them fresh state"
        : null;
  }

  private Kept keptFor(SearchOrder order) throws IOException {
    List<Path> entries = new ArrayList<>();
    List<Object> content = new ArrayList<>(List.of(order.inJvm(), order.systemClasses()));
    for (String entry : job.getClasspathList()) {
      Path path = Path.of(entry);
      BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
      entries.add(path);
      content.addAll(List.of(entry, file.size(), file.lastModifiedTime()));
    }
    // The JVM remembers a class that it did not find, and these could supply one.
    for (LocalResource resource : job.getResourcesList()) {
      String link = resource.getResource().getLinkName();
      if (link.endsWith(".class") || new File(resource.getPath()).isDirectory()) {
        content.addAll(List.of(link, resource.getPath()));
      }
    }
    Kept kept = recent.remove(content);
    if (kept == null) {
      kept = new Kept(new JobClassPath(entries));
    }
    recent.put(content, kept);
    if (recent.size() > MAX_CLASS_PATHS) {
      Kept oldest = Objects.requireNonNull(recent.remove(recent.keySet().iterator().next()));
      dropLoader(oldest);
      oldest.classPath.close();
    }
    return kept;
  }

  private static void dropLoader(Kept kept) throws IOException {
    JobClassLoader loader = kept.loader;
    kept.loader = null;
    if (loader != null) {
      Internals.comparators().keySet().removeIf(key -> ((Class<?>) key).getClassLoader() == loader);
      loader.close();
    }
  }
}
