package dev.drover.child.loading;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.WritableComparator;
import org.jspecify.annotations.Nullable;

/** Every reference and number that can be reached from a class's static fields, in one order. */
final class Snapshot {
  /** Beyond these, a new loader is cheaper than the comparison. */
  private static final int MAX_REFERENCES = 20_000;

  private static final int MAX_ARRAY_LENGTH = 1 << 20;

  private final List<@Nullable Object> references = new ArrayList<>();
  private final List<Object> numbers = new ArrayList<>();

  private Snapshot() {}

  /** Returns null if part of the state is out of reach, or there is too much of it. */
  static @Nullable Snapshot of(Class<?> type, @Nullable Object comparator) {
    Snapshot snapshot = new Snapshot();
    try {
      snapshot.references.add(comparator);
      snapshot.addFields(type, null);
      return snapshot.follow() ? snapshot : null;
    } catch (IllegalAccessException | InaccessibleObjectException | LinkageError e) {
      return null;
    }
  }

  boolean matches(@Nullable Snapshot other) {
    if (other == null || references.size() != other.references.size()) {
      return false;
    }
    for (int i = 0; i < references.size(); i++) {
      if (references.get(i) != other.references.get(i)) {
        return false;
      }
    }
    return Arrays.deepEquals(numbers.toArray(), other.numbers.toArray());
  }

  /** Walks breadth first: the list of references is also the queue. */
  private boolean follow() throws IllegalAccessException {
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (int i = 0; i < references.size() && references.size() <= MAX_REFERENCES; i++) {
      Object object = references.get(i);
      if (object == null || PureLibrary.isValue(object.getClass()) || !seen.add(object)) {
        continue;
      }
      if (!object.getClass().isArray()) {
        for (Class<?> type = object.getClass(); type != null; type = type.getSuperclass()) {
          // Later JDKs cache a hash code there; name and ordinal never change.
          if (type != Enum.class) {
            addFields(type, object);
          }
        }
      } else if (Array.getLength(object) > MAX_ARRAY_LENGTH) {
        return false;
      } else if (object instanceof Object[] elements) {
        Collections.addAll(references, elements);
      } else {
        int length = Array.getLength(object);
        Object copy = Array.newInstance(object.getClass().getComponentType(), length);
        System.arraycopy(object, 0, copy, 0, length);
        numbers.add(copy);
      }
    }
    return references.size() <= MAX_REFERENCES;
  }

  /** The registered comparator, which is the first reference, gets a new one for each task. */
  private boolean isRenewed(Field field, @Nullable Object object) {
    return object == references.get(0)
        && field.getDeclaringClass() == WritableComparator.class
        && field.getType() == Configuration.class;
  }

  /** Adds an object's fields, or for null the static ones. */
  private void addFields(Class<?> type, @Nullable Object object) throws IllegalAccessException {
    for (Field field : type.getDeclaredFields()) {
      if (Modifier.isStatic(field.getModifiers()) == (object == null)
          && !isRenewed(field, object)) {
        field.setAccessible(true);
        if (field.getType().isPrimitive()) {
          numbers.add(field.get(object));
        } else {
          references.add(field.get(object));
        }
      }
    }
  }
}
