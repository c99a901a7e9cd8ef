package dev.drover.child.loading;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.NullWritable;
import org.objectweb.asm.Type;

/** The parts of the JDK and of Hadoop that are known to depend on nothing but their arguments. */
final class PureLibrary {
  /** Their objects never change, or change only in ways that are undone after each task. */
  private static final List<Class<?>> VALUE_TYPES =
      List.of(
          String.class,
          Boolean.class,
          Character.class,
          Byte.class,
          Short.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class,
          BigInteger.class,
          BigDecimal.class,
          Class.class,
          Enum.class,
          Charset.class,
          Locale.class,
          Pattern.class,
          Path.class,
          NullWritable.class,
          org.slf4j.Logger.class,
          org.apache.commons.logging.Log.class,
          org.apache.log4j.Category.class,
          java.util.logging.Logger.class);

  /** Every method of these is pure when it takes only values, but for {@link #IMPURE_NAMES}. */
  private static final Set<String> PURE_CLASSES =
      names(
          "java/lang/",
          "String StringBuilder Boolean Character Byte Short Integer Long Float Double Math");

  /** These read a system property, the default locale or a random generator. */
  private static final Set<String> IMPURE_NAMES =
      names("", "getBoolean getInteger getLong toLowerCase toUpperCase random");

  /** Their constructors are pure when they take only values. */
  private static final List<Set<String>> PURE_CONSTRUCTORS =
      List.of(
          names("java/lang/", "Object Enum"),
          names("java/math/", "BigInteger BigDecimal"),
          names(
              "java/util/",
              "ArrayList LinkedList HashMap HashSet LinkedHashMap LinkedHashSet TreeMap TreeSet"),
          names("java/util/concurrent/atomic/", "AtomicBoolean AtomicInteger AtomicLong"),
          names(
              "org/apache/hadoop/",
              "fs/Path io/Text io/BytesWritable io/BooleanWritable io/ByteWritable io/ShortWritable"
                  + " io/IntWritable io/LongWritable io/FloatWritable io/DoubleWritable"
                  + " io/VIntWritable io/VLongWritable"));

  /** Pure with any arguments: none of these calls a method of one. */
  private static final Set<String> PURE_METHODS =
      names(
          "",
          "java/lang/Class.getName java/lang/Class.getSimpleName java/lang/Class.getCanonicalName"
              + " java/lang/Class.desiredAssertionStatus java/nio/charset/Charset.forName"
              + " java/util/regex/Pattern.compile java/util/regex/Pattern.quote java/util/List.of"
              + " java/util/Arrays.asList java/util/Collections.unmodifiableList"
              + " java/util/Collections.emptyList java/util/Collections.singletonList"
              + " java/util/logging/Logger.getLogger org/slf4j/LoggerFactory.getLogger"
              + " org/apache/commons/logging/LogFactory.getLog org/apache/log4j/Logger.getLogger"
              + " org/apache/log4j/LogManager.getLogger org/apache/hadoop/io/NullWritable.get");

  private static final Set<String> VALUE_ARGUMENTS =
      names("java/", "lang/String lang/Class nio/charset/Charset");

  private PureLibrary() {}

  static boolean isValue(Class<?> type) {
    if (JobClassPath.isJobClass(type)) {
      return false;
    }
    for (Class<?> valueType : VALUE_TYPES) {
      if (valueType.isAssignableFrom(type)) {
        return true;
      }
    }
    return type.isPrimitive();
  }

  static boolean isPure(String owner, String name, String descriptor) {
    if (PURE_METHODS.contains(owner + '.' + name)) {
      return true;
    }
    if (!takesOnlyValues(descriptor)) {
      return false;
    }
    if (PURE_CLASSES.contains(owner)) {
      return !IMPURE_NAMES.contains(name);
    }
    if (name.equals("<init>")) {
      // With a second argument, a comparator may construct keys.
      return owner.equals("org/apache/hadoop/io/WritableComparator")
          ? Type.getArgumentCount(descriptor) < 2
          : PURE_CONSTRUCTORS.stream().anyMatch(owners -> owners.contains(owner));
    }
    try {
      return (name.equals("values") || name.equals("ordinal")) && load(owner).isEnum();
    } catch (ClassNotFoundException | LinkageError e) {
      return false;
    }
  }

  static boolean isConstant(String owner, String name) {
    try {
      Field field = load(owner).getField(name);
      return Modifier.isFinal(field.getModifiers()) && isValue(field.getType());
    } catch (ReflectiveOperationException | LinkageError e) {
      return false;
    }
  }

  /** Any other object could lead the method into code that has not been examined. */
  static boolean takesOnlyValues(String descriptor) {
    for (Type argument : Type.getArgumentTypes(descriptor)) {
      Type element = argument.getSort() == Type.ARRAY ? argument.getElementType() : argument;
      if (element.getSort() == Type.OBJECT
          && !VALUE_ARGUMENTS.contains(element.getInternalName())) {
        return false;
      }
    }
    return true;
  }

  private static Class<?> load(String internalName) throws ClassNotFoundException {
    return Class.forName(internalName.replace('/', '.'), false, PureLibrary.class.getClassLoader());
  }

  private static Set<String> names(String prefix, String separatedBySpaces) {
    return Set.of((prefix + separatedBySpaces.replace(" ", " " + prefix)).split(" "));
  }
}
