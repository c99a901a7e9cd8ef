package dev.drover.child.isolation;

import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.io.WritableComparator;
import org.jspecify.annotations.Nullable;

/** Reaches the private fields in which Hadoop keeps state for the life of a JVM. */
public final class Internals {
  private static final Map<String, Field> FIELDS = new HashMap<>();

  private Internals() {}

  /** The instance is null for a static field. */
  public static Object read(Class<?> owner, String name, @Nullable Object instance) {
    try {
      return Objects.requireNonNull(field(owner, name).get(instance), name);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Hadoop has no " + owner.getName() + '.' + name, e);
    }
  }

  /** Hadoop's registry of comparators, by key class. */
  public static Map<?, ?> comparators() {
    return staticMap(WritableComparator.class, "comparators");
  }

  static Map<?, ?> staticMap(Class<?> owner, String name) {
    return (Map<?, ?>) read(owner, name, null);
  }

  static void write(
      Class<?> owner, String name, @Nullable Object instance, @Nullable Object value) {
    try {
      field(owner, name).set(instance, value);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Hadoop has no " + owner.getName() + '.' + name, e);
    }
  }

  private static synchronized Field field(Class<?> owner, String name) throws NoSuchFieldException {
    String key = owner.getName() + '.' + name;
    Field field = FIELDS.get(key);
    if (field == null) {
      field = owner.getDeclaredField(name);
      field.setAccessible(true);
      FIELDS.put(key, field);
    }
    return field;
  }
}
