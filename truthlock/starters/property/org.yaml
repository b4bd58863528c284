# Claims about US street addresses, graded against federal maps. docs/reference/places.md describes each source.
# It needs `pip install 'truthlock-server[geo]'`, and no key. An address is sent to the Census Bureau, and its point to the agency.
org: {slug: property, name: Property records}

hierarchy:
  tiers:
    # A document that overrules a map, such as a Letter of Map Amendment, goes in a tier above this one.
    - name: Federal records
      sources:
        - {id: fema, title: FEMA National Flood Hazard Layer, connector: fema}
        - {id: national-register, title: National Register of Historic Places, connector: national-register}
        - {id: epa, title: EPA Superfund and Brownfields sites, connector: epa}

connectors:
  - id: fema
    type: fema_flood
    # All three share these two lists: addresses that the geocoder gets wrong, and the outlines of properties.
    aliases: &aliases []
    outlines: &outlines []
  - {id: national-register, type: national_register, aliases: *aliases, outlines: *outlines}
  - {id: epa, type: epa_sites, aliases: *aliases, outlines: *outlines}

agents:
  graders: [{type: places}, {type: local}]
