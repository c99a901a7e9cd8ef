package dev.drover.patches.build;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.xml.stream.XMLStreamException;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;

/**
 * Applies each {@link Patch} in a folder of classes, and writes the patched classes beside them.
 */
public final class Patcher {
  private Patcher() {}

  public static void main(String[] arguments) throws IOException, XMLStreamException {
    Path classes = Path.of(arguments[0]);
    List<ClassNode> patches = new ArrayList<>();
    Map<String, String> targetNames = new HashMap<>();
    for (Path file : filesUnder(classes.resolve("dev/drover/patches/hadoop"))) {
      ClassNode patch = read(Files.readAllBytes(file));
      AnnotationNode mark = Merger.annotation(patch.invisibleAnnotations, Patch.class);
      if (mark == null) {
        throw new IllegalStateException(
            patch.name + " is not a @Patch. Move it to dev.drover.patches.support.");
      }
      patches.add(patch);
      targetNames.put(patch.name, Merger.value(mark).replace('.', '/'));
    }

    Map<String, ClassNode> targets = new HashMap<>();
    Map<String, ClassNode> changed = new TreeMap<>();
    for (ClassNode patch : patches) {
      String name = targetNames.getOrDefault(patch.name, "");
      ClassNode target = targets.containsKey(name) ? targets.get(name) : readOriginal(name);
      targets.put(name, target);
      if (new Merger(patch, target, targetNames).merge()) {
        changed.put(name, target);
      }
    }

    List<Path> stale = new ArrayList<>(filesUnder(classes.resolve("org")));
    for (ClassNode target : changed.values()) {
      Path file = classes.resolve(target.name + ".class");
      stale.remove(file);
      ClassWriter writer = new ClassWriter(0);
      target.accept(writer);
      update(file, writer.toByteArray());
    }
    for (Map.Entry<String, byte[]> parsed : DefaultsParser.parseAll().entrySet()) {
      update(classes.resolve(DefaultsParser.FOLDER).resolve(parsed.getKey()), parsed.getValue());
    }
    for (Path file : stale) {
      Files.delete(file);
    }
  }

  /** An untouched jar keeps the class-data archives that were made from it valid. */
  private static void update(Path file, byte[] bytes) throws IOException {
    if (!Files.exists(file) || !Arrays.equals(bytes, Files.readAllBytes(file))) {
      Files.createDirectories(file.getParent());
      Files.write(file, bytes);
    }
  }

  private static List<Path> filesUnder(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(Files::isRegularFile).sorted().toList();
    }
  }

  /** Passes over the result of an earlier build, which is on the class path too. */
  private static ClassNode readOriginal(String name) throws IOException {
    for (URL url : Collections.list(Patcher.class.getClassLoader().getResources(name + ".class"))) {
      if (url.getProtocol().equals("jar")) {
        try (InputStream in = url.openStream()) {
          return read(in.readAllBytes());
        }
      }
    }
    throw new IllegalStateException("Hadoop has no class " + name + " to patch.");
  }

  private static ClassNode read(byte[] bytes) {
    ClassNode node = new ClassNode();
    new ClassReader(bytes).accept(node, 0);
    return node;
  }
}
