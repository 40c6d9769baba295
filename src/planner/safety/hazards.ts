// What hurts people at home. docs/safety.md names the source of each precaution.

export interface Hazard {
  name: string;
  /** Ends "Does it involve …?". It names the activity, as a small model cannot judge the danger. */
  involves: string;
  /** English words that suggest it. They count only in hands-on work: a family tree is not felled. */
  cues: RegExp;
  /** Its question draws a Yes for most work about a house, so it is not asked without a cue. */
  needsCue?: true;
  /** The days that the precaution needs before the work can start. */
  waitDays?: number;
  title: string;
  /** It begins with its condition, so that it reads sensibly in a plan that did not need it. */
  advice: string;
  /** Work that is never the user's own. `work` ends "Does it involve …?" too. */
  trade?: { work: string; who: string };
  /** What a model forgets to put back: said at the first step that `resumes`, after a title that `opens`. */
  lastCheck?: { opens: RegExp; resumes: RegExp; advice: string };
}

export const HAZARDS: Hazard[] = [
  {
    name: "electricity",
    involves: "electrical work",
    cues: /\b(?:socket(?! (?:wrench|set))|outlet|receptacle|power ?point|wir(?:es?|ing)\b(?! brush)|rewir|breaker|fuse|consumer unit|switch|dimmer|light(?:s|ing)?\b|(?:down|spot|flood)light|fan\b|mains|electric(?:s|ity|ian)?\b(?! shock)|circuit|spur|thermostat|element|immersion|shower.{0,30}heat|heat.{0,30}shower|oven|ceiling rose|charger|solar|doorbell|microwave|chandelier|pendant|fixture|hardwire|gfci|capacitor|subpanel|volt|\d+ ?(?:v|amp)\b)/i,
    title: "turn off the power before you touch any wiring",
    advice:
      "If you open anything on the mains, first switch off the circuit at the breaker or unplug it, stop anyone switching it back, and prove it dead with a voltage tester. New circuits, the fuse box, a generator's connection and appliances that hold a charge, such as microwaves, are for a qualified electrician, as by law is all fixed wiring in some countries.",
    lastCheck: {
      opens: /connect|\bwir(?:es?|ing)\b/i,
      resumes:
        /\b(?:power|breaker|circuit|electricity)\b[^.]{0,20}\bback on\b|\b(?:turn on|switch on|restore|reconnect)(?: the)? (?:power|breaker|circuit|electricity)\b|\bturn the (?:power|breaker) on\b/i,
      advice: "refit every cover before the power goes back on",
    },
  },
  {
    name: "gas",
    involves: "a gas or propane appliance or pipe",
    cues: /\b(?:gas\b|propane|lpg|butane|calor\b|boiler|furnace|pilot|thermocouple|hob\b|cook(?:er|top)|combi\b|water heater|range\b|flame|cap(?:ping|ped)?\b.{0,12}\bpipe|pipe cap)/i,
    title: "leave gas work to a registered gas engineer",
    advice:
      "If a gas pipe, flue or appliance is to be fitted, opened, moved or capped, book a qualified, registered engineer in place of doing those steps. If you smell gas, turn off the gas supply, open the windows, use no flame or switch, and ring the gas emergency line from outside.",
    trade: {
      work: "fitting, moving or capping a gas pipe or gas appliance",
      who: "a gas engineer",
    },
  },
  {
    name: "height",
    involves: "a roof, a ladder or anything high up",
    cues: /\b(?:roof|re-?roof|gutter|ladder|height|chimney|aerial|antenna|dish\b|solar|slates|shingle|eaves|fascia|soffit|skylight|dormer|upstairs|store?y|scaffold|stairwell|flashing|siding|cladding|gable|downpipe|downspout|vaulted|(?:first|second|third|top|\d\w\w).floor|(?:two|three|four|\d) floors|outside of (?:the|my|our) house|exterior|lights on (?:the|my|our) house|tall hedge|tree ?house|whirlybird)/i,
    title: "secure the ladder before you climb",
    advice:
      "If any of this is out of reach, work from the ground where you can. Stand a ladder on firm, level ground away from power lines, one out for every four up, tied or held by a helper. Keep three points of contact and never lean out. Roofs, and long or heavy work, are for a professional with a scaffold or harness.",
  },
  {
    name: "raised-vehicle",
    involves: "repairing or servicing a car",
    cues: /\b(?:oil\b(?! (?:an?|the|my|our)\b)|flat on|brake|rotor|exhaust|muffler|back box|clutch|gearbox|transmission|differential|suspension|strut|shocks?\b(?<!electric(?:al)? shocks?)|axle|cv\b|sump|under(?:side|seal|body|carriage|coat|neath)|t[iy]res?\b|wheel\b|wheels\b|jack(?:s|ed|ing)?\b|ramps|starter|coilover|springs|catalytic|ball joint|tie rod|control arm|driveshaft|fuel (?:tank|pump|filter)|(?:under|bottom of) (?:\w+ )?(?:car|truck|van|ute|vehicle|camper))/i,
    title: "never get under a car that is held only by a jack",
    advice:
      "If you raise a vehicle, park on hard, level ground, set the handbrake and chock the wheels. Rest it on axle stands (jack stands) or ramps before any part of you goes under it. Refit all that you took off, such as a drain plug or wheel nuts, before you refill or drive. Without stands, or if you are unsure of brakes or steering, it is a job for a qualified mechanic.",
    lastCheck: {
      opens: /\bdrain\b/i,
      resumes: /\b(?:pour|(?:re)?fill|add)\b/i,
      advice: "refit and tighten the drain plug before you pour anything in",
    },
  },
  {
    name: "car-battery",
    involves: "a vehicle's battery",
    cues: /\b(?:batter(?:y|ies)|jump(?:ing)?\b|jumper (?:cable|lead)|jumpstart|boost|alternator|starter|terminals|hybrid)/i,
    title: "keep sparks away from the battery",
    advice:
      "If you work on a vehicle's battery, turn the ignition off, wear goggles, take off rings, and work in fresh air with no flame near. Disconnect the negative lead first and refit it last. In a jump start, join positive to positive, and put the last clamp on bare metal away from the flat battery. A damaged or high-voltage battery is for a qualified mechanic.",
  },
  {
    name: "stored-tension",
    involves: "springs, struts or a garage door",
    cues: /\b(?:(?<!\b(?:in|this|next|by|for|before|since) )spring(?![ -]?(?:clean|bulb|flower|onion))|garage\b.{0,60}\bdoor|(?:roller|overhead|sectional|tilt).(?:door|shutter)|torsion|up.and.over|strut|coil)/i,
    title: "loosen nothing that a spring is pulling on",
    advice:
      "If there is a large spring, its tension must be released or restrained before any bolt, cable or bracket is undone, as it can kill. Leave a garage door's springs and cables, and a car's coil springs, to a trained professional with winding bars or a spring compressor.",
  },
  {
    name: "felling",
    involves: "cutting a tree",
    cues: /\b(?:tree|fell(?:ing)?\b|limb|branch|bough|trunk|pollard|lop\b|oak|ash\b|pine|palm|conifer|birch|willow|maple|sycamore|eucalypt|gum\b|leyland|spruce|cedar|poplar|elm\b|beech|fir\b)/i,
    title: "plan the fall and your escape route before you cut",
    advice:
      "If you fell a tree or a limb, keep everyone two tree lengths away, clear an escape route, and never work alone, or saw from a ladder or above your waist. Wear a helmet, eye protection and chainsaw trousers. A tree that is large, dead or leaning, or near a building or power line, is for a qualified tree surgeon (arborist).",
  },
  {
    name: "powered-blade",
    involves: "a saw, or a machine with a blade",
    cues: /\b(?:\w*saw|blade|grinder|\w*mower|chipper|shredder|jointer|planer|thicknesser|router|lathe|\w*trimmer|splitter|(?:brush|hedge|disc) ?cutter|snow ?(?:blower|thrower)|hedge|tiller|rotavator|firewood|trunk|logs?\b)/i,
    title: "keep the guard on, and cut the power before you touch a blade",
    advice:
      "If you use a powered blade, unplug it or take off its battery or spark plug lead before you change or clear it. Keep the guard on, clamp the work, keep your hands out of its line, and wear eye and ear protection and a dust mask. A chainsaw needs training and protective trousers: without them, hire a professional.",
  },
  {
    name: "buried-services",
    involves: "digging, or putting posts in the ground",
    cues: /\b(?:dig(?:ging|ger)?\b|trench|excavat|auger|posts?\b|picket|(?<!(?:paint|stain|wash|clean) (?:\w+ ){0,2})fenc(?:e|ing)|build .{0,12}deck|footing|foundation|pond|(?:french|land|storm) drain|drainage|stump|bur(?:y|ied)|underground|sprinkler|irrigation|soakaway|(?:ground|earth) rod|(?:mail|letter)box)/i,
    waitDays: 3,
    title: "have buried cables and pipes located before you dig",
    advice:
      "If you dig or drive posts, ask the utilities some days ahead to locate and mark their lines (call 811 in the US), and dig only by hand near the marks. Leave digging beside a gas main or power cable, and any trench deep enough to bury you, to a qualified contractor.",
  },
  {
    name: "asbestos",
    involves: "removing old building materials",
    cues: /\b(?:asbestos|artex|popcorn|textured|stipple|fibro|lagging|vermiculite|insulation|lino|vinyl|(?:floor|ceiling) tiles|old (?:garage|shed) roof|tiles\b.{0,40}\b(?:black|carpet)|mastic|corrugated|cement (?:sheet|board|roof|panel|siding)|19[2-8]\d|[5-8]0'?s|(?:fif|six|seven|eigh)ties)/i,
    needsCue: true,
    title: "test for asbestos before you disturb old materials",
    advice:
      "If the building is from before 2000, textured ceilings, floor tiles, lagging and cement sheets may hold asbestos. Do not scrape, sand, drill or break them until an accredited surveyor has tested them. If it is found, leave it alone, or have a licensed contractor remove it.",
  },
  {
    name: "lead",
    involves: "removing old paint",
    cues: /\b(?:lead\b|strip(?:ping|s)?\b|sand(?:ing|er)?\b|scrap(?:e|ing)\b|heat gun|flaking|peeling|bare wood|layers of|old (?:paint|gloss)|sash|paint.{0,40}\b1[89][0-7]\d|1[89][0-7]\d.{0,40}paint|victorian|edwardian)/i,
    needsCue: true,
    title: "test old paint for lead before you sand or strip it",
    advice:
      "If the paint may be from before 1980, have it tested or assume that it holds lead. Then do not dry-sand or burn it: work wet, seal the room, wear a fine-particle respirator (N100 or P3), and keep children and anyone pregnant away. Large areas are for a lead-certified contractor.",
  },
  {
    name: "carbon-monoxide",
    involves: "anything that burns fuel",
    cues: /\b(?:monoxide|gen(?:erator|ny)|barbe[cq]ue|bbq|charcoal|grill|petrol|gasoline|gas.powered|diesel|kerosene|paraffin|propane|stove|\w*burner|fireplace|flue\b|heater|engine|power cut|outage)/i,
    needsCue: true,
    title: "fit a carbon monoxide alarm before you burn any fuel",
    advice:
      "If you run an engine, generator or barbecue, do so only outdoors, never in a garage, and keep a generator 6 m (20 ft) from the house. A stove or heater needs ventilation and a clear flue, so have a qualified person fit it and check it each year. With a headache or dizziness, get into fresh air at once.",
  },
  {
    name: "fire",
    involves: "lighting a fire or welding",
    cues: /\b(?:bonfire|burn\b|fire ?pit|weld|blowtorch|torch)/i,
    title: "have water ready before you light anything",
    advice:
      "If you use a flame, clear away whatever could catch, and keep a hose or extinguisher at hand. Site a bonfire far from buildings, fences and trees, never light it with petrol, and stay until it is out. Never weld or cut anything that has held fuel. If it spreads, leave it to the fire service.",
  },
  {
    name: "structural-collapse",
    involves: "knocking down a wall",
    cues: /\b(?:knock(?:ing)? (?:down|through|out)|(?:take|taking|remov\w+) .{0,16}\bwall\b|load.bearing|demolish|chimney breast|beam|lintel|joist)/i,
    title: "find out what a wall holds up before you cut into it",
    advice:
      "If you remove any part of a wall, chimney or beam, first have a qualified structural engineer say whether it is load-bearing and design the props, and ask your building authority what approval it needs.",
  },
  {
    name: "confined-space",
    involves: "going inside a tank, well or pit",
    cues: /\b(?:septic|(?:into|inside) .{0,16}\btank|manhole|sewer|silo|cesspit|the well)/i,
    title: "never go into a tank, well or sewer",
    advice:
      "If the job is in such a confined space, work from outside: its air can kill with no warning, and kills rescuers too. Going in is for a professional with gas testing and rescue equipment.",
  },
  {
    name: "chemicals",
    involves: "acid, bleach or chlorine",
    cues: /\b(?:acid|chlorine|bleach|ammonia|caustic|lye\b|muriatic)/i,
    title: "never mix chemicals",
    advice:
      "If you use chlorine, bleach or acid, keep each apart from every other product, as together they can give off poisonous gas. Follow the label, wear goggles and gloves, and add the chemical to water, never water to the chemical. Strong acid is for a professional.",
  },
];
