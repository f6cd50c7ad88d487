{# Written by rowcall dbt. Do not edit. #}

{% macro rowcall(relation) %}
  {#- While dbt parses, as for config(post_hook=rowcall(this)), put the call off until the model is built. -#}
  {% if not execute %}{{ return("{" ~ "{ rowcall(this) }" ~ "}") }}{% endif %}
  {% if not relation or relation | string != this | string %}
    {{ exceptions.raise_compiler_error("rowcall guards the model that is being built: call rowcall(this) in a post-hook") }}
  {% endif %}
  {% if invocation_args_dict.get("empty") or invocation_args_dict.get("sample") %}{{ return("") }}{% endif %}

  {% set version = rowcall_versions().get(model.unique_id) %}
  {% set has_checks = (model.config.get("meta") or {}).get("rowcall") or (model.get("meta") or {}).get("rowcall") %}
  {% if version == "" or version is none and not has_checks or not rowcall_guards(model.name) %}{{ return("") }}{% endif %}

  {#- Not adapter.dispatch, which would hand one adapter the SQL of the adapter that it derives from. -#}
  {% set hooks = context.get("rowcall_" ~ target.type) %}
  {% set sql = hooks(version, relation.render()) if hooks else none %}
  {#- Only from the command line, so that it cannot be left on; and it never turns off a hook that exists. -#}
  {% if sql is none and (invocation_args_dict.get("vars") or {}).get("rowcall_first_build") is true %}
    {{ log("rowcall has no hook for " ~ model.name ~ " yet, so this load is not guarded: run rowcall dbt next", info=true) }}
    {{ return("") }}
  {% elif sql is none %}
    {{ exceptions.raise_compiler_error("rowcall has no current " ~ target.type ~ " hook for " ~ model.name
      ~ ": run rowcall dbt --target " ~ target.name) }}
  {% endif %}
  {{ return(sql) }}
{% endmacro %}

{% macro rowcall_environment() %}{{ return(env_var("ROWCALL_ENV", "") or target.name) }}{% endmacro %}

{#- False for a model or a check that the command line lets through. dbt_project.yml cannot, so it is never left on. -#}
{% macro rowcall_guards(name) %}
  {% set names = (invocation_args_dict.get("vars") or {}).get("rowcall_let_through", []) %}
  {% if names is not iterable or names is mapping %}
    {{ exceptions.raise_compiler_error("rowcall_let_through takes a list of models' names and checks' ids") }}
  {% endif %}
  {% if name not in ([names] if names is string else names | map("string") | list) %}{{ return(true) }}{% endif %}
  {{ log("rowcall_let_through names " ~ name ~ ", so that does not stop this load of " ~ model.name, info=true) }}
  {{ return(false) }}
{% endmacro %}

{#- The relation of a node that a check is held against, or nothing where this target has none that the model was built from. -#}
{% macro rowcall_other(id) %}
  {% set node = graph.nodes.get(id) or graph.sources.get(id) %}
  {% set is_deferred = id in graph.nodes and id not in selected_resources and invocation_args_dict.get("favor_state") %}
  {% if node and not is_deferred and adapter.get_relation(node.database, node.schema, node.get("alias") or node.identifier) %}
    {{ return(node.relation_name) }}
  {% endif %}
  {{ log(id ~ " is not built in this target, so this load of " ~ model.name ~ " is not reconciled", info=true) }}
  {{ return("") }}
{% endmacro %}

{% macro rowcall_versions() %}
  {{ return({
    "model.shop.orders": "model.shop.orders 54b14ab07483",
  }) }}
{% endmacro %}
