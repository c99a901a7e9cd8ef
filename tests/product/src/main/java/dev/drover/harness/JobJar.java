package dev.drover.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/** Packs a job jar. Children do not have the tests' class path, so tasks load from the jar. */
public final class JobJar {
  private static final Map<List<Class<?>>, Path> PACKED = new HashMap<>();

  private final Manifest manifest = new Manifest();
  private final SortedMap<String, byte[]> entries = new TreeMap<>();

  public JobJar() {
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
  }

  /** A temporary jar of {@link #classes}, with the first as its main class. Packed once. */
  public static synchronized Path of(Class<?>... classes) throws IOException {
    Path jar = PACKED.get(List.of(classes));
    if (jar == null) {
      jar = Files.createTempFile("drover-test", ".jar");
      jar.toFile().deleteOnExit();
      new JobJar().mainClass(classes[0]).classes(classes).write(jar);
      PACKED.put(List.of(classes), jar);
    }
    return jar;
  }

  /** The jar or folder from which this JVM loaded a class. */
  public static Path locationOf(Class<?> type) {
    return Path.of(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()));
  }

  public JobJar mainClass(Class<?> type) {
    manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, type.getName());
    return this;
  }

  /** Adds, for each class, its outermost class and everything nested in that. */
  public JobJar classes(Class<?>... classes) throws IOException {
    return classesUnder("", classes);
  }

  /** As {@link #classes}, below a folder of the jar such as {@code classes/}. */
  public JobJar classesUnder(String folder, Class<?>... classes) throws IOException {
    for (Class<?> type : classes) {
      for (Class<?> member : type.getNestMembers()) {
        String name = member.getName().replace('.', '/') + ".class";
        try (InputStream in = member.getResourceAsStream("/" + name)) {
          file(folder + name, Objects.requireNonNull(in, name).readAllBytes());
        }
      }
    }
    return this;
  }

  public JobJar file(String name, byte[] content) {
    entries.put(name, content);
    return this;
  }

  public JobJar file(String name, String content) {
    return file(name, content.getBytes(UTF_8));
  }

  public Path write(Path jar) throws IOException {
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
      for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
        out.putNextEntry(new JarEntry(entry.getKey()));
        out.write(entry.getValue());
      }
    }
    return jar;
  }
}
