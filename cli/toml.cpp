#include "cli/toml.h"

#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

#include <iomanip>
#include <sstream>

namespace
{

struct reader {
    void (*take)(void *context, ew_toml_value value);
    void *context;

    void scalar(const char *table, const char *key, const toml::node &node, unsigned index) const
    {
        std::ostringstream text;
        auto kind = ew_toml_value::EW_TOML_TEXT;
        if (node.is_string())
            text << node.as_string()->get();
        else if (node.is_integer())
            text << node.as_integer()->get();
        else if (node.is_floating_point())
            text << std::setprecision(15) << node.as_floating_point()->get();
        else if (node.is_boolean())
            kind = node.as_boolean()->get() ? ew_toml_value::EW_TOML_TRUE
                                            : ew_toml_value::EW_TOML_FALSE;
        else
            kind = ew_toml_value::EW_TOML_OTHER;
        take(context, {kind, table, key, text.str().c_str(), node.source().begin.line, index});
    }

    void entries(const std::string &name, const toml::table &table) const
    {
        for (const auto &[key, node] : table) {
            const std::string word(key.str());
            unsigned index = 0;
            if (node.is_table() && name.empty())
                entries(word, *node.as_table());
            else if (node.is_array())
                for (const toml::node &element : *node.as_array())
                    scalar(name.c_str(), word.c_str(), element, index++);
            else
                scalar(name.c_str(), word.c_str(), node, 0);
        }
    }
};

} // namespace

void ew_toml_read(const char *text, size_t size, void (*take)(void *context, ew_toml_value value),
                  void *context)
{
    try {
        reader{take, context}.entries("", toml::parse(std::string_view(text, size)));
    } catch (const toml::parse_error &error) {
        take(context, {ew_toml_value::EW_TOML_MALFORMED, "", "", error.what(),
                       error.source().begin.line, 0});
    }
}
