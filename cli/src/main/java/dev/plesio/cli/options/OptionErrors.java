package dev.plesio.cli.options;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Rewords picocli's errors, which would otherwise mention indexes and Java types. */
public final class OptionErrors {
    private static final Set<Class<?>> WHOLE = Set.of(int.class, Integer.class, long.class, Long.class);
    private static final Set<Class<?>> DECIMAL = Set.of(double.class, Double.class);

    private OptionErrors() {}

    public static String describe(ParameterException problem) {
        if (problem instanceof UnmatchedArgumentException stray && !stray.isUnknownOption()) {
            String word = "'" + stray.getUnmatched().get(0) + "'";
            return stray.getCommandLine().getSubcommands().isEmpty()
                    ? word + " is one argument too many"
                    : "there is no command " + word;
        }
        ArgSpec argument = problem.getArgSpec();
        String value = problem.getValue();
        // Our own converters already give clear messages.
        if (problem.getCause() instanceof TypeConversionException
                && argument != null
                && value != null
                && argument.converters().length == 0) {
            String name = argument instanceof OptionSpec option ? option.longestName() : argument.paramLabel();
            return faultOf(value, argument.auxiliaryTypes()[0])
                    .map(fault -> name + " " + fault)
                    .orElseGet(problem::getMessage);
        }
        return String.valueOf(problem.getMessage());
    }

    private static Optional<String> faultOf(String value, Class<?> type) {
        if (WHOLE.contains(type) && value.matches("[-+]?\\d+")) {
            return Optional.of(value + " is out of range");
        }
        return expected(type).map(what -> "must be " + what + ", not '" + value + "'");
    }

    private static Optional<String> expected(Class<?> type) {
        if (type.isEnum()) {
            return Optional.of(Arrays.stream(type.getEnumConstants())
                    .map(choice -> choice.toString().toLowerCase(Locale.ROOT))
                    .collect(Collectors.joining(", ", "one of ", "")));
        }
        if (WHOLE.contains(type)) {
            return Optional.of("a whole number");
        }
        return DECIMAL.contains(type) ? Optional.of("a number") : Optional.empty();
    }
}
