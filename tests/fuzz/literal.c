/* Fuzzes `parse`: from C, and from a script with records whose constructors parse again. */
#include "fuzz/checks.h"
#include "vm/rig.h"

static const char script[] =
    "record :Bar as { fill: :Number clamped between 0 and 10 }\n"
    "record :Box as { _ name: :Text, size: :Number, inner: :List computed by [parse name] }\n"
    "on Main(text) { emit Out(parse text, text as :Number, text as :Tag) }\n";

static void check_spelling(GesValue value)
{
    const GesValue text = ges_new_text_of(NULL, value);
    size_t size = 0;
    const char *bytes = ges_text(&text, &size);
    const GesValue again = ges_new_parsed(NULL, bytes, size);
    /* A text is spelt without its quotes, and a spelling may nest deeper than its source did. */
    require(ges_kind(value) == GES_TEXT || ges_kind(again) == GES_ERROR || ges_equal(value, again),
            "a value's spelling is read back as that value");
    ges_release(again);
    ges_release(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static GesProgram *program;
    require(program || !rig_compile(script, sizeof script - 1, NULL, NULL, &program),
            "the script compiles");
    const GesValue value = ges_new_parsed(NULL, (const char *)bytes, size);
    const GesValue text = ges_new_text(NULL, (const char *)bytes, size);
    if (!ges_value_error(value))
        check_spelling(value);
    if (!ges_value_error(text))
        check_program(program, text);
    ges_release(value);
    ges_release(text);
    return 0;
}
